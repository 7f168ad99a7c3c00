/* Lets each thread of a large launch do several neighbouring work-items, with loads and stores of up to 16 bytes:
 *
 *   for each neighbour: survey(arguments)      checks the guards, and that each index is where its window expects it
 *   if (all fit) {
 *     load the windows
 *     for each neighbour: seated(arguments)    the body, less its guards, with its accesses going to the windows
 *     store the windows
 *   }
 *   for each work-item that is left over nearby: body(arguments)
 *
 * So nothing rests on a guess about an index: an edge, an odd count or an overflow only leaves work-items over.
 * builtins/neighbours.hpp has the steps. Threads lie along whichever of x and y keeps a warp's accesses close. */
#include "clc/analyze/accesses.h"
#include "clc/analyze/windows.h"
#include "clc/builtin_table.h"
#include "clc/passes/rewrite.h"
#include "clc/passes/straighten.h"

struct merger {
  struct rewriter rewriter;
  struct tree *tree;
  struct function *body;
  const struct straight_copy *straight;
  const struct elements *elements;
  const struct windows *windows;
  const struct type *state_type; /* a pointer to C++'s `neighbours` */

  /* By a node's index, for those of the straight copy. */
  const struct element_access **access_at;
  const struct guard **guard_at;
};

/* A function that is being written. Its last parameters are the thread's state and a neighbour's number, or its first
 * variable is that state. */
struct draft {
  struct tree *tree;
  struct function *function;
  struct variable *state, *neighbour;
  struct statements statements;
};

/* ---- Writing code ---- */

static struct expression *state_of(const struct draft *draft) {
  struct tree *tree = draft->tree;
  if (is_pointer(draft->state->type)) return variable_value(tree, draft->state);
  return address_of(tree, variable_object(tree, draft->state));
}

/* A call of a function in neighbours.hpp, with the state and then `a` and `b`, which may be NULL. */
static struct expression *step(const struct draft *draft, const char *name, uint32_t flags, const struct type *result,
                               struct expression *a, struct expression *b) {
  struct expression *operands[] = {state_of(draft), a, b};
  const struct helper helper = {name, "neighbours.hpp", .flags = flags};
  return call_helper(draft->tree, helper, result, operands, 1 + (a != NULL) + (b != NULL));
}

static void add(struct draft *draft, struct expression *expression) {
  add_statement(draft->tree, &draft->statements, expression_statement(draft->tree, expression));
}

static void add_step(struct draft *draft, const char *name, struct expression *a, struct expression *b) {
  add(draft, step(draft, name, 0, BASIC(VOID), a, b));
}

static void add_step_with_extent(struct draft *draft, const char *name, struct expression *a) {
  add(draft, step(draft, name, NEEDS_EXTENT, BASIC(VOID), a, NULL));
}

static struct draft start_function(struct tree *tree, const struct function *body) {
  struct function like_body = *body;
  like_body.body = NULL;
  like_body.always_inline = true;
  like_body.has_jumps = like_body.never_inline = false;
  return (struct draft){tree, .function = copy_function(tree, &like_body)};
}

static struct function *finish_function(struct draft *draft) {
  draft->function->body = draft->statements.first;
  APPEND(draft->tree, draft->tree->functions, draft->function);
  return draft->function;
}

static void take_state(const struct merger *merger, struct draft *draft) {
  draft->state = add_parameter(merger->tree, draft->function, "state", merger->state_type);
  draft->neighbour = add_parameter(merger->tree, draft->function, "neighbour", BASIC(INT));
}

/* The call has the kernel's arguments. */
static struct expression *call_with_arguments(const struct draft *draft, struct function *callee) {
  struct tree *tree = draft->tree;
  uint64_t count = draft->function->type->length;
  struct expression **arguments = allocate(tree, count, sizeof *arguments);
  for (uint64_t i = 0; i < count; i++) arguments[i] = variable_value(tree, draft->function->parameters[i]);
  struct expression *call = new_expression(tree, EXPRESSION_CALL, BASIC(VOID), arguments, count);
  call->function = callee;
  return call;
}

static struct expression *write_formula(const struct draft *draft, const struct formula *formula) {
  struct tree *tree = draft->tree;
  struct expression *a[3] = {0};
  for (int i = 0; i < 3 && formula->operands[i]; i++) a[i] = write_formula(draft, formula->operands[i]);
  switch (formula->kind) {
  case FORMULA_NUMBER: return integer_value(tree, formula->type, formula->value);
  case FORMULA_PARAMETER: return variable_value(tree, draft->function->parameters[formula->value]);
  case FORMULA_ID:
  case FORMULA_SIZE:
    a[0] = integer_value(tree, BASIC(UINT), formula->value);
    return call(tree, formula->kind == FORMULA_ID ? "get_global_id" : "get_global_size", NULL,
                (struct arguments){a, .count = 1});
  case FORMULA_CAST: return cast(tree, a[0], formula->type);
  case FORMULA_BINARY: return binary(tree, formula->operation, a[0], a[1]);
  case FORMULA_MIN: return call(tree, "min", NULL, (struct arguments){a, .count = 2});
  case FORMULA_MAX: return call(tree, "max", NULL, (struct arguments){a, .count = 2});
  case FORMULA_CHOICE: return conditional(tree, a[0], a[1], a[2]);
  }
  return NULL;
}

/* ---- The survey ---- */

static void survey_window(const struct merger *merger, struct draft *draft, int number) {
  struct tree *tree = merger->tree;
  const struct window *window = merger->windows->all.items[number];
  add_step(draft, new_string(tree, "open_window<%d>", number), variable_value(tree, draft->neighbour),
           cast(tree, write_formula(draft, window->index), window->index_type));
  for (size_t i = 0; i < merger->elements->accesses.count; i++) {
    const struct seat *seat = &merger->windows->seats[i];
    if (seat->window != window) continue;
    struct expression *index = write_formula(draft, merger->elements->accesses.items[i].index);
    add_step(draft, new_string(tree, "expect_index<%d, %d, %d>", number, (int)seat->ahead, (int)window->index_step),
             variable_value(tree, draft->neighbour), cast(tree, index, window->index_type));
  }
}

static struct function *write_survey(const struct merger *merger) {
  struct tree *tree = merger->tree;
  struct draft draft = start_function(tree, merger->body);
  take_state(merger, &draft);
  for (size_t i = 0; i < merger->elements->guards.count; i++) {
    const struct guard *guard = &merger->elements->guards.items[i];
    struct expression *truth = write_formula(&draft, guard->formula);
    add_step(&draft, "expect", guard->passes_if ? cast(tree, truth, BASIC(BOOL)) : unary(tree, '!', truth), NULL);
  }
  for (size_t i = 0; i < merger->windows->all.count; i++) survey_window(merger, &draft, (int)i);
  return finish_function(&draft);
}

/* ---- Seating the straight copy ---- */

/* Gives a pointer of the same type, to the access's place in its window. Later passes then treat it as they do the
 * general kernel's, down to the spare lane of a float3. */
static struct expression *seat_for(const struct merger *merger, const struct draft *draft,
                                   const struct element_access *access, struct expression *pointer) {
  struct tree *tree = merger->tree;
  const struct seat *seat = &merger->windows->seats[access - merger->elements->accesses.items];
  const struct window *window = seat->window;
  const char *name = new_string(tree, "seat<%u, %u, %u, %u>", window->room + seat->at, window_step(window),
                                access->writes ? (uint32_t)access->bytes : 0, window->unit);
  struct expression *neighbour = variable_value(tree, draft->neighbour);
  struct expression *place = step(draft, name, 0, pointer_to(tree, BASIC(VOID)), neighbour, pointer);
  return cast(tree, place, pointer->type);
}

static struct expression *seat_node(struct rewriter *rewriter, struct expression *node) {
  const struct merger *merger = CONTAINER_OF(rewriter, struct merger, rewriter);
  struct tree *tree = merger->tree;
  struct variable *const *added = rewriter->function->parameters + rewriter->function->type->length - 2;
  const struct draft draft = {tree, .state = added[0], .neighbour = added[1]};
  const struct element_access *access = merger->access_at[node->index];
  const struct guard *guard = merger->guard_at[node->index];

  if (node->kind == EXPRESSION_CALL)
    node = with_operand(tree, with_operand(tree, node, state_of(&draft)), variable_value(tree, draft.neighbour));
  if (guard) return comma(tree, node, integer_value(tree, BASIC(INT), guard->passes_if));
  if (!access) return node;
  if (is_object(node)) return dereference(tree, seat_for(merger, &draft, access, address_of(tree, node)));
  struct expression **index = &node->operands[node->count - 2], **pointer = index + 1;
  *index = comma(tree, *index, integer_value(tree, (*index)->type, 0));
  *pointer = seat_for(merger, &draft, access, *pointer);
  return node;
}

static struct function *write_seated(struct merger *merger) {
  struct tree *tree = merger->tree;
  const struct elements *elements = merger->elements;
  merger->access_at = allocate(tree, tree->node_count, sizeof *merger->access_at);
  merger->guard_at = allocate(tree, tree->node_count, sizeof *merger->guard_at);
  for (size_t i = 0; i < elements->accesses.count; i++)
    if (merger->windows->seats[i].window)
      merger->access_at[elements->accesses.items[i].node->index] = &elements->accesses.items[i];
  for (size_t i = 0; i < elements->guards.count; i++)
    merger->guard_at[elements->guards.items[i].node->index] = &elements->guards.items[i];

  merger->rewriter = (struct rewriter){tree, .expression = seat_node};
  for (size_t i = 0; i < merger->straight->functions.count; i++) {
    struct function *function = merger->straight->functions.items[i];
    take_state(merger, &(struct draft){tree, .function = function});
    rewrite_function(&merger->rewriter, function);
    APPEND(tree, tree->functions, function);
  }
  return merger->straight->body;
}

/* ---- Moving the windows ---- */

static uint32_t count_bytes_with(const struct window *window, uint32_t at, uint32_t bytes, uint32_t facts) {
  uint32_t count = 0;
  for (uint32_t i = at; i < at + bytes && i < window->bytes; i++) count += (window->facts[i] & facts) != 0;
  return count;
}

/* The widest aligned piece from `at` on whose bytes each have one of the facts; or 0. */
static uint32_t widest_piece(const struct window *window, uint32_t at, uint32_t facts) {
  uint32_t bytes = window->alignment;
  while (bytes && ((window->phase + at) % bytes || count_bytes_with(window, at, bytes, facts) < bytes)) bytes /= 2;
  return bytes;
}

static void add_loads(struct draft *draft, const struct window *window, int number) {
  for (uint32_t at = 0, bytes; at < window->bytes; at += bytes ? bytes : 1) {
    bytes = widest_piece(window, at, BYTE_IS_THERE);
    if (!count_bytes_with(window, at, bytes, BYTE_MAY_BE_READ)) continue;
    add_step(draft,
             new_string(draft->tree, "load_bytes<%d, %u, %u, %u, %d>", number, window->room, at, bytes,
                        window->is_read_only),
             NULL, NULL);
  }
}

static void add_stores(struct draft *draft, const struct window *window, int number) {
  for (uint32_t at = 0, bytes; at < window->bytes; at += bytes ? bytes : 1) {
    uint32_t read_bytes = widest_piece(window, at, BYTE_IS_READ);
    bytes = (uint32_t)max_u64(read_bytes, widest_piece(window, at, BYTE_MAY_BE_WRITTEN));
    if (!count_bytes_with(window, at, bytes, BYTE_MAY_BE_WRITTEN)) continue;
    add_step(draft,
             new_string(draft->tree, "store_bytes<%d, %u, %u, %u, %u, %d>", number, window->room, at, bytes,
                        window->unit, bytes == read_bytes),
             NULL, NULL);
  }
}

/* ---- The thread ---- */

static void add_calls(struct draft *draft, struct function *callee, uint32_t neighbours) {
  struct tree *tree = draft->tree;
  for (uint32_t i = 0; i < neighbours; i++) {
    add_step_with_extent(draft, "go_to_neighbour", integer_value(tree, BASIC(INT), i));
    struct expression *call = with_operand(tree, call_with_arguments(draft, callee), state_of(draft));
    add(draft, with_operand(tree, call, integer_value(tree, BASIC(INT), i)));
  }
}

static void add_window_checks(struct draft *draft, const struct windows *windows, int number) {
  struct tree *tree = draft->tree;
  const struct window *window = windows->all.items[number];
  add_step(draft, new_string(tree, "expect_no_wrap<%d, %d>", number, (int)window->most_ahead),
           integer_value(tree, window->index_type, 0), NULL);
  add_step(draft,
           new_string(tree, "expect_address<%d, %d, %d, %u, %u>", number, (int)window->index_bytes, (int)window->offset,
                      window->alignment, window->phase),
           variable_value(tree, draft->function->parameters[window->parameter]), NULL);
  for (int i = 0; i < number; i++) {
    const struct window *other = windows->all.items[i];
    if (other->parameter != window->parameter || !(other->is_written || window->is_written)) continue;
    add_step(draft, new_string(tree, "expect_apart<%d, %u, %d, %u>", i, other->bytes, number, window->bytes), NULL,
             NULL);
  }
}

static void add_work_in_windows(struct merger *merger, struct draft *draft) {
  struct tree *tree = merger->tree;
  const struct windows *windows = merger->windows;
  int count = (int)windows->all.count, lead = 0;
  while (windows->all.items[lead] != windows->lead) lead++;
  struct function *survey = write_survey(merger);
  add_calls(draft, survey, 1);
  add_step_with_extent(
      draft,
      new_string(tree, "take_place<%d, %uu, %d>", lead, (uint32_t)windows->lead_index, (int)windows->lead->index_step),
      NULL);
  add_calls(draft, survey, windows->neighbours);
  for (int i = 0; i < count; i++) add_window_checks(draft, windows, i);

  struct draft inner = *draft;
  inner.statements = (struct statements){0};
  for (int i = 0; i < count; i++) add_loads(&inner, windows->all.items[i], i);
  add_calls(&inner, write_seated(merger), windows->neighbours);
  for (int i = 0; i < count; i++) add_stores(&inner, windows->all.items[i], i);
  struct expression *all_fit = step(draft, "all_fit", 0, BASIC(BOOL), NULL, NULL);
  add_statement(tree, &draft->statements, if_statement(tree, all_fit, inner.statements.first));
}

static struct statement *body_if(const struct merger *merger, const struct draft *draft, const char *test,
                                 uint32_t flags) {
  struct statement *call = expression_statement(merger->tree, call_with_arguments(draft, merger->body));
  return if_statement(merger->tree, step(draft, test, flags, BASIC(BOOL), NULL, NULL), call);
}

static void add_work_left_over(const struct merger *merger, struct draft *draft) {
  add_step_with_extent(draft, "list_left_over", NULL);
  struct statement *loop = new_statement(merger->tree, STATEMENT_WHILE);
  loop->expression = step(draft, "has_left_over", 0, BASIC(BOOL), NULL, NULL);
  loop->body = body_if(merger, draft, "go_to_left_over", NEEDS_EXTENT);
  loop->unroll = 1;
  add_statement(merger->tree, &draft->statements, loop);
}

/* The threads that share out what is left over. A barrier costs a light kernel a few percent, but a whole row at an
 * edge would keep one warp for long. */
static int team_size(const struct windows *windows) {
  enum { WARP = 32 };
  bool has_rows = windows->lead && windows->lead->index->axes != 1u << windows->axis;
  return has_rows ? NEIGHBOURS_BLOCK : WARP;
}

static struct function *write_thread(struct merger *merger, bool has_offset) {
  struct tree *tree = merger->tree;
  const struct windows *windows = merger->windows;
  const struct type *state = opaque_type(tree, new_string(tree, "neighbours<%d, %d, %u, %u, %u, %u>", NEIGHBOURS_BLOCK,
                                                          team_size(windows), windows->neighbours, windows->axis,
                                                          (uint32_t)windows->all.count, windows->room_bytes));
  merger->state_type = pointer_to(tree, state);
  struct draft draft = start_function(tree, merger->body);
  draft.state = new_variable(tree, "state", state);
  add_statement(tree, &draft.statements, declaration_of(tree, draft.state));
  add_step_with_extent(&draft, new_string(tree, "start_row<%d>", has_offset), NULL);
  if (windows->lead) {
    add_work_in_windows(merger, &draft);
    add_work_left_over(merger, &draft);
  } else {
    add_step_with_extent(&draft, "take_place<0, 0, 1>", NULL);
    add_step_with_extent(&draft, "go_to_neighbour", integer_value(tree, BASIC(INT), 0));
    add_statement(tree, &draft.statements, body_if(merger, &draft, "all_fit", 0));
  }
  return finish_function(&draft);
}

/* ---- Planning ---- */

static const struct elements *find_assumed_elements(struct tree *tree, const struct function *body) {
  const struct formula **arguments = allocate(tree, body->type->length, sizeof *arguments);
  for (uint32_t i = 0; i < body->type->length; i++) {
    const struct assumption *integer = variant_assumption(tree->variant, ASSUME_INTEGER, i);
    const struct assumption *same = variant_assumption(tree->variant, ASSUME_SAME, i);
    if (integer) arguments[i] = formula_leaf(tree, FORMULA_NUMBER, body->parameters[i]->type, integer->value);
    if (same) arguments[i] = formula_leaf(tree, FORMULA_PARAMETER, BASIC(ULONG), same->value);
  }
  return find_elements(tree, body, arguments, GUARDS_OF_ANY_KIND);
}

static const struct pointer_facts *find_pointer_facts(struct tree *tree, const struct function *entry) {
  const struct accesses *accesses = find_accesses(tree);
  struct pointer_facts *facts = allocate(tree, entry->type->length, sizeof *facts);
  for (uint32_t i = 0; i < entry->type->length; i++) {
    const struct assumption *apart = variant_assumption(tree->variant, ASSUME_APART, i);
    if (!apart) continue;
    facts[i].is_written = accesses_through_parameter(accesses, entry, i) & IS_WRITTEN;
    facts[i].phase = (uint32_t)apart->value;
  }
  return facts;
}

/* In a grid that then no longer fills the device, the time for one thread's work is the time for all. So only a very
 * short kernel gets more neighbours than leave most of it busy. */
static uint32_t most_neighbours(const struct straight_copy *work, uint64_t grid_facts) {
  enum { MOST_NODES = 8000, QUICK_NODES = 512 }; /* in all the neighbours together */
  if (grid_facts & GRID_UNDER_4_WAVES && work->slow_builtins) return 1;
  uint32_t ample = grid_facts & GRID_UNDER_4_WAVES ? 4 : grid_facts & GRID_UNDER_16_WAVES ? 8 : WIDEST_ACCESS;
  uint32_t count = WIDEST_ACCESS;
  while (count > 1 && count * work->size > (count > ample ? QUICK_NODES : MOST_NODES)) count /= 2;
  return count;
}

static uint32_t choose_axis(const struct elements *elements, bool is_sketch) {
  uint32_t far_along_y = count_far_accesses(elements, 1);
  if (is_sketch && far_along_y) return 0; /* it doesn't tell how often each access is made */
  return any_access_moves(elements, 1) && far_along_y < count_far_accesses(elements, 0);
}

/* NULL if the threads are best left as they are. */
static const struct windows *plan(struct merger *merger, const struct function *entry, uint64_t grid_facts) {
  struct tree *tree = merger->tree;
  const struct straight_copy *straight = merger->straight = straighten(tree, merger->body);
  if (!straight) return NULL;
  const struct elements *elements = merger->elements = find_assumed_elements(tree, straight->body);
  uint32_t axis = choose_axis(elements, straight->is_sketch);
  if (grid_facts & (axis ? GRID_SHORT_Y : GRID_SHORT_X)) return NULL;

  uint32_t most = most_neighbours(straight, grid_facts);
  const struct windows *windows =
      straight->is_sketch ? NULL : find_windows(tree, elements, find_pointer_facts(tree, entry), axis, most);
  if (windows || axis == 0) return windows;
  struct windows *only_turned = NEW(tree, struct windows);
  *only_turned = (struct windows){.axis = axis, .neighbours = 1};
  return only_turned;
}

void merge_neighbours(struct tree *tree) {
  const struct assumption *grid = variant_assumption(tree->variant, ASSUME_LARGE_GRID, 0);
  struct function *entry = NULL;
  for (size_t i = 0; grid && i < tree->functions.count; i++)
    if (tree->functions.items[i]->is_entry) entry = tree->functions.items[i];
  if (!entry) return;

  struct expression *call = call_in_entry(entry);
  struct merger merger = {.tree = tree, .body = call->function};
  if (!can_move_work_items(find_calls(tree), merger.body)) return;
  const struct windows *windows = merger.windows = plan(&merger, entry, grid->value);
  if (!windows) return;
  tree->position = entry->position;
  call->function = write_thread(&merger, grid->value & GRID_HAS_OFFSET);
  let_every_thread_enter(tree, entry);
  if (!merger.straight->is_sketch) tree->traits |= TRAIT_IS_BRIEF;
  tree->traits |=
      traits_for_neighbours(windows->neighbours, windows->axis, count_far_accesses(merger.elements, windows->axis) > 0);
}
