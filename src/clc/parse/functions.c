/* The user's functions. Each takes the launch's extent after its own parameters, for the work-item functions. */
#include "clc/parse/values.h"

enum { MAX_OVERLOADS = 1024 };

static bool is_exported(const struct parser *p, const struct declaration *declaration) {
  return p->linkable && !(declaration->storage & IS_STATIC) &&
         (!(declaration->storage & IS_INLINE) || declaration->storage & IS_EXTERN);
}

static code function_head(struct parser *p, const struct function *function, const struct type *type, code parameters) {
  const struct attributes *attributes = &function->declaration.attributes;
  bool inlined = !function->is_exported && (attributes->always_inline || function->declaration.storage & IS_KERNEL);
  const char *linkage = !function->is_exported ? "static" : attributes->overloadable ? "" : "extern \"C\"";
  const char *inlining = attributes->noinline ? "__noinline__ " : inlined ? "__forceinline__ " : "";
  code_list(p, &parameters, code_printf(p, "launch_extent extent"));
  return CODE(p, "$$ $($)", code_printf(p, "%s __device__ %s", linkage, inlining), type->target->code, function->code,
              parameters);
}

struct function *new_function(struct parser *p, const struct declaration *declaration) {
  struct function *function = NEW(p, struct function);
  const char *name = declaration->name->text;
  function->declaration = *declaration;
  function->is_exported = is_exported(p, declaration);
  function->code = function->is_exported ? suffixed_name(p, name, "_function") : unique_name(p, name);
  *(p->last_function ? &p->last_function->next : &p->functions) = function;
  return p->last_function = function;
}

static void merge(struct declaration *into, const struct declaration *later) {
  into->storage |= later->storage;
  into->attributes.noinline |= later->attributes.noinline;
  into->attributes.always_inline |= later->attributes.always_inline;
  if (later->attributes.required_block[0])
    memcpy(into->attributes.required_block, later->attributes.required_block, sizeof into->attributes.required_block);
}

struct function *declare_function(struct parser *p, const struct declaration *declaration) {
  struct name *name = declaration->name;
  struct function *function = name->overloads;
  for (size_t count = 1; function && !same_type(function->declaration.type, declaration->type); count++) {
    if (!declaration->attributes.overloadable && !function->declaration.attributes.overloadable)
      fail_at(p, declaration->position, "'%s' was declared with another type", name->text);
    if (count == MAX_OVERLOADS) fail_limit(p, "'%s' has more than %d overloads", name->text, MAX_OVERLOADS);
    function = function->next_overload;
  }
  if (!function) {
    function = new_function(p, declaration);
    function->next_overload = name->overloads;
    name->overloads = function;
  }
  merge(&function->declaration, declaration);

  const struct symbol *symbol = in_this_scope(p, name->symbol);
  if (!symbol || symbol->kind != SYMBOL_FUNCTION) declare(p, name, (struct symbol){.kind = SYMBOL_FUNCTION});
  return function;
}

static bool body_has_jumps(const struct parser *p) {
  struct cursor ahead = p->cursor;
  for (long depth = 0; (depth += bracket_step(&ahead.token)) > 0 && ahead.token.kind != TOKEN_END;
       cursor_advance(&ahead))
    if (token_is(&ahead.token, "goto") || token_is(&ahead.token, "switch")) return true;
  return false;
}

/* Gives each parameter's name in C++. */
static const code *declare_parameters(struct parser *p, const struct type *function) {
  code *names = allocate(p, function->length + 1, sizeof(code));
  for (uint64_t i = 0; i < function->length; i++) {
    const struct parameter *parameter = &function->parameters[i];
    const struct type *type = parameter->type;
    if (!is_complete(type)) fail(p, "'%s' hasn't been defined", type_name(p, type));
    names[i] = unique_name(p, parameter->name ? parameter->name->text : "unnamed");
    if (parameter->name) declare(p, parameter->name, (struct symbol){.type = type, .code = names[i]});
  }
  return names;
}

/* NVVM takes __restrict__ to rule out other threads too, and moves loads and stores across barriers. */
bool keeps_restrict(const struct function *function, const struct type *type) {
  if (!is_restrict(type)) return false;
  uint32_t target = type->target->qualifiers;
  bool is_input = is_kernel(function) && target & IS_CONST && target & IN_GLOBAL;
  return !function->synchronizes || is_input || target & IN_CONSTANT;
}

static code parameter_list(struct parser *p, const struct function *function, const code *names) {
  code list = NULL;
  for (uint64_t i = 0; i < function->declaration.type->length; i++) {
    const struct type *type = function->declaration.type->parameters[i].type;
    p->may_load_read_only |= is_restrict(type);
    code_list(p, &list, CODE(p, keeps_restrict(function, type) ? "$ __restrict__ $" : "$ $", type->code, names[i]));
  }
  return list;
}

void parse_function_body(struct parser *p, struct function *function, const struct declaration *declaration) {
  const struct type *type = declaration->type, *result = type->target;
  if (function->is_defined) fail_at(p, declaration->position, "'%s' is already defined", declaration->name->text);
  function->declaration.type = type;
  function->declaration.position = declaration->position;
  if (p->signatures_only) {
    skip_brackets(p);
    function->is_defined = true;
    return;
  }
  if (result->kind != TYPE_VOID && !is_complete(result)) fail(p, "'%s' hasn't been defined", type_name(p, result));
  function->is_defined = true;
  function->jumps = body_has_jumps(p);
  p->function = function;
  open_scope(p);
  const code *names = declare_parameters(p, type);
  code mark = line_mark_apart(p, declaration->position), body = NULL;
  for (expect(p, "{"); !take(p, "}");) code_append(p, &body, parse_block_item(p));
  close_scope(p);
  p->function = NULL;

  /* C lets a function end without a value that nobody uses; C++ takes that path to be unreachable. */
  const char *format = result->kind == TYPE_VOID ? "$$ {$$ }\n" : "$$ {$$ return {}; }\n";
  code head = function_head(p, function, type, parameter_list(p, function, names));
  function->definition = NEW(p, struct code);
  *function->definition = *CODE(p, format, mark, head, function->temporaries, body);
  code_append(p, &p->program, function->definition);
}

static void add_prototype(struct parser *p, const struct function *function) {
  const struct type *type = function->declaration.type;
  code parameters = NULL;
  for (uint64_t i = 0; i < type->length; i++) code_list(p, &parameters, type->parameters[i].type->code);
  code mark = line_mark_apart(p, function->declaration.position);
  code_append(p, &p->program, CODE(p, "$$;", mark, function_head(p, function, type, parameters)));
}

static void add_call(struct parser *p, struct call **calls, struct function *function) {
  struct call *call = NEW(p, struct call);
  *call = (struct call){function, *calls};
  *calls = call;
}

static struct value call_exactly(struct parser *p, struct function *function, struct values arguments) {
  const struct type *type = function->declaration.type;
  if (arguments.count != type->length)
    fail(p, "'%s' takes %llu arguments, not %zu", function->declaration.name->text, (unsigned long long)type->length,
         arguments.count);
  if (!function->is_defined && !function->first_call.line) {
    function->first_call = p->previous;
    add_prototype(p, function);
  }
  p->function->synchronizes |= function->synchronizes || !function->is_defined;
  add_call(p, &function->callers, p->function);
  add_call(p, &p->function->callees, function);

  code list = NULL;
  for (size_t i = 0; i < arguments.count; i++)
    code_list(p, &list, convert(p, arguments.items[i], type->parameters[i].type).code);
  return (struct value){type->target, .code = CODE(p, list ? "$($, extent)" : "$($extent)", function->code, list)};
}

static bool is_replaced(const struct type *builtin, const struct function *overloads) {
  while (overloads && !same_parameters(builtin, overloads->declaration.type)) overloads = overloads->next_overload;
  return overloads != NULL;
}

/* A function that is named like a built-in hides it, unless it is overloadable or can't take the arguments. */
struct value call_function(struct parser *p, struct function *overloads, struct values arguments) {
  const struct declaration *newest = &overloads->declaration;
  bool is_alone = !overloads->next_overload;
  if (is_alone && !newest->attributes.overloadable && arguments_fit(newest->type, arguments))
    return call_exactly(p, overloads, arguments);
  struct builtin_forms forms = find_builtin_forms(p, newest->name->text, arguments), kept = forms;
  if (is_alone && !forms.count) return call_exactly(p, overloads, arguments);

  kept.count = 0;
  for (size_t i = 0; i < forms.count; i++) {
    if (is_replaced(forms.types[i], overloads)) continue;
    kept.types[kept.count] = forms.types[i];
    kept.rows[kept.count++] = forms.rows[i];
  }
  size_t count = kept.count;
  for (const struct function *each = overloads; each; each = each->next_overload) count++;
  const struct type **types = memcpy(allocate(p, count, sizeof *types), kept.types, kept.count * sizeof *types),
                    **next = types + kept.count;
  for (const struct function *each = overloads; each; each = each->next_overload) *next++ = each->declaration.type;

  size_t best = choose_overload(p, newest->name->text, types, count, arguments, !forms.width_matters);
  if (best < kept.count) return call_builtin_form(p, &kept, best, arguments);
  for (; best > kept.count && overloads->next_overload; best--) overloads = overloads->next_overload;
  return call_exactly(p, overloads, arguments);
}

enum direction { TO_CALLERS, TO_CALLEES };

static bool *flag_passed(struct function *function, enum direction direction) {
  return direction == TO_CALLERS ? &function->uses_work_group : &function->is_used;
}

/* Passes uses_work_group on to every caller, or is_used to everything called. */
static void pass_on(struct parser *p, enum direction direction) {
  struct function *to_visit = NULL;
  for (struct function *function = p->functions; function; function = function->next) {
    if (!*flag_passed(function, direction)) continue;
    function->next_to_visit = to_visit;
    to_visit = function;
  }
  while (to_visit) {
    const struct call *call = direction == TO_CALLERS ? to_visit->callers : to_visit->callees;
    for (to_visit = to_visit->next_to_visit; call; call = call->next) {
      bool *flag = flag_passed(call->function, direction);
      if (*flag) continue;
      *flag = true;
      call->function->next_to_visit = to_visit;
      to_visit = call->function;
    }
  }
}

/* Checks that all that is used exists, and drops the rest: NVRTC can spend most of its time on a library's unused
 * functions. */
void finish_functions(struct parser *p) {
  for (struct function *function = p->functions; function; function = function->next) {
    function->uses_work_group |= !function->is_defined;
    function->is_used = is_kernel(function) || function->is_exported;
  }
  pass_on(p, TO_CALLERS);
  pass_on(p, TO_CALLEES);
  for (struct function *function = p->functions; function; function = function->next) {
    if (function->is_used && !function->is_defined && !function->is_exported)
      fail_at(p, function->first_call, "'%s' is declared, but never defined", function->declaration.name->text);
    if (!function->is_used && function->is_defined) *function->definition = (struct code){.format = ""};
  }
}
