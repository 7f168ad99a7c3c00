/* Loads, stores and atomics. Each is checked against the object that it falls in, and for its alignment. */
#include <inttypes.h>

#include "numbers.h"

/* ---- Finding the memory at an address ---- */

static bool is_within(const struct ptx_span *span, uint64_t address, size_t bytes) {
  return address - span->start < span->bytes && bytes <= span->bytes - (address - span->start);
}

static struct ptx_span local_span(const struct warp *warp, unsigned lane, uint64_t address) {
  const struct ptx_launch *launch = warp->block->grid->launch;
  if (address - LOCAL_WINDOW >= KERNEL_PARAMETERS)
    return (struct ptx_span){LOCAL_WINDOW + KERNEL_PARAMETERS, launch->argument_bytes, launch->arguments};
  return (struct ptx_span){LOCAL_WINDOW, warp->lanes[lane].stack_room, warp->lanes[lane].stack};
}

static struct ptx_span shared_span(const struct block *block, uint64_t address) {
  const struct grid *grid = block->grid;
  uint64_t rank_field = (address - SHARED_WINDOW) >> SHARED_RANK_SHIFT;
  if (rank_field > grid->cluster_blocks) return (struct ptx_span){0};
  if (rank_field) block = &block->cluster->blocks[rank_field - 1];
  return (struct ptx_span){SHARED_WINDOW + (rank_field << SHARED_RANK_SHIFT), grid->shared_bytes, block->shared};
}

static struct ptx_span global_span(struct grid *grid, uint64_t address) {
  for (unsigned i = 0; i < SPANS_REMEMBERED; i++)
    if (is_within(&grid->spans[i], address, 1)) return grid->spans[i];
  struct ptx_span workspace = {WORKSPACE_ADDRESS, sizeof grid->workspace, (char *)grid->workspace};
  if (is_within(&workspace, address, 1)) return workspace;
  return grid->spans[grid->spans_found++ % SPANS_REMEMBERED] = grid->launch->find_memory(address, grid->launch->user);
}

/* One instruction's accesses. Its lanes mostly fall in one span, which is then looked up once. */
struct access {
  struct warp *warp;
  enum space space;
  size_t bytes;
  struct ptx_span last;
};

static char *reach_anew(struct access *access, unsigned lane, uint64_t address) {
  struct warp *warp = access->warp;
  uint64_t window = address & ~(WINDOW_BYTES - 1);
  bool is_local = window == LOCAL_WINDOW, is_global = !is_local && window != SHARED_WINDOW;
  struct ptx_span span = is_local    ? local_span(warp, lane, address)
                         : is_global ? global_span(warp->block->grid, address)
                                     : shared_span(warp->block, address);
  if (!is_within(&span, address, access->bytes) || (access->space == SPACE_GLOBAL && !is_global))
    raise_fault(warp, lane, PTX_ILLEGAL_ADDRESS, "%zu bytes at %#" PRIx64 " are outside all %s memory", access->bytes,
                address,
                is_local    ? "local"
                : is_global ? "global"
                            : "shared");

  lane_mask too_early = is_global && access->space != SPACE_CONSTANT ? warp->active & ~warp->after_earlier_grid : 0;
  if (too_early & LANE_BIT(lane))
    raise_fault(warp, lane, PTX_DID_NOT_WAIT, "it was launched early, and touches memory without having waited");
  if (!too_early && span.start != LOCAL_WINDOW) access->last = span;
  return span.storage + (address - span.start);
}

char *reach(struct warp *warp, unsigned lane, uint64_t address, size_t bytes) {
  return reach_anew(&(struct access){.warp = warp, .space = SPACE_CONSTANT, .bytes = bytes}, lane, address);
}

ALWAYS_INLINE char *reach_operand(struct access *access, const struct operand *operand, unsigned lane) {
  uint64_t window = window_of(access->space), address = row_of(access->warp, operand)[lane] + (uint64_t)operand->offset;
  if (window) address = window + (uint32_t)address;
  if (address & (access->bytes - 1) && access->space != SPACE_PARAMETER)
    raise_fault(access->warp, lane, PTX_MISALIGNED_ADDRESS, "%zu bytes at %#" PRIx64 " aren't aligned", access->bytes,
                address);
  if (is_within(&access->last, address, access->bytes)) return access->last.storage + (address - access->last.start);
  return reach_anew(access, lane, address);
}

static struct access access_of(struct warp *warp, const struct opcode *opcode) {
  return (struct access){
      .warp = warp, .space = opcode->space, .bytes = (size_t)bytes_of(opcode->type) * opcode->elements};
}

/* ---- Instructions. A copy of a constant size is one move, and of any other a call. ---- */

ALWAYS_INLINE void copy_value(void *to, const void *from, unsigned bytes) {
  if (bytes == 4) memcpy(to, from, 4);
  else if (bytes == 8) memcpy(to, from, 8);
  else if (bytes == 2) memcpy(to, from, 2);
  else memcpy(to, from, 1);
}

static void load(struct warp *warp, const struct instruction *instruction) {
  const struct opcode opcode = instruction->opcode;
  struct access access = access_of(warp, &opcode);
  unsigned bytes = bytes_of(opcode.type);
  FOR_LANES (lane, warp->active) {
    const char *memory = reach_operand(&access, &instruction->operands[1], lane);
    for (size_t i = 0; i < opcode.elements; i++) {
      uint64_t value = 0;
      copy_value(&value, memory + i * bytes, bytes);
      if (opcode.type.kind == TYPE_SIGNED) value = extend(opcode.type, value);
      row_of(warp, part_of(instruction->operands, i))[lane] = value;
    }
  }
  if (!HAS(opcode, volatile) && !HAS(opcode, relaxed) && !HAS(opcode, acquire)) return;
  warp->polls++;
  part_group(warp);
}

static void store(struct warp *warp, const struct instruction *instruction) {
  const struct opcode opcode = instruction->opcode;
  struct access access = access_of(warp, &opcode);
  unsigned bytes = bytes_of(opcode.type);
  FOR_LANES (lane, warp->active) {
    char *memory = reach_operand(&access, &instruction->operands[0], lane);
    for (size_t i = 0; i < opcode.elements; i++)
      copy_value(memory + i * bytes, &row_of(warp, part_of(&instruction->operands[1], i))[lane], bytes);
  }
}

/* `operands` are the address, a value, and for cas the value to put in that one's place. */
static void update(struct warp *warp, const struct instruction *instruction, const struct operand *operands,
                   uint64_t *old_values) {
  const struct opcode *opcode = &instruction->opcode;
  if (opcode->elements != 1) refuse_instruction(warp, instruction);
  struct access access = access_of(warp, opcode);
  unsigned bytes = bytes_of(opcode->type);
  FOR_LANES (lane, warp->active) {
    char *memory = reach_operand(&access, &operands[0], lane);
    uint64_t old = 0, value = row_of(warp, &operands[1])[lane];
    copy_value(&old, memory, bytes);
    if (!HAS(*opcode, cas)) value = combine(opcode, old, value);
    else value = old == extend(opcode->type, value) ? row_of(warp, &operands[2])[lane] : old;
    copy_value(memory, &value, bytes);
    old_values[lane] = old;
  }
  part_group(warp);
}

/* A lock is taken by a swap or by setting a bit, and OpenCL 1 reads a word by adding 0 to it. */
static bool may_be_waiting(struct warp *warp, const struct instruction *atomic) {
  if (HAS(atomic->opcode, add)) return row_of(warp, &atomic->operands[2])[__builtin_ctz(warp->active)] == 0;
  return HAS(atomic->opcode, cas) || HAS(atomic->opcode, exch) || HAS(atomic->opcode, or);
}

static void atomic(struct warp *warp, const struct instruction *instruction) {
  update(warp, instruction, instruction->operands + 1, row_of(warp, instruction->operands));
  warp->polls += may_be_waiting(warp, instruction);
}

static void reduce(struct warp *warp, const struct instruction *instruction) {
  update(warp, instruction, instruction->operands, warp->rows[warp->frame + ROW_DISCARDED].lanes);
}

/* cp.async copies at once, so its groups have nothing to wait for. A shorter source is filled up with zeros. */
static void copy_to_shared(struct warp *warp, const struct instruction *instruction) {
  if (instruction->operand_count < 3) return;
  const struct operand *operands = instruction->operands;
  FOR_LANES (lane, warp->active) {
    size_t bytes = (uint32_t)row_of(warp, &operands[2])[lane];
    size_t given = instruction->operand_count > 3 ? (uint32_t)row_of(warp, &operands[3])[lane] : bytes;
    char *to = reach_operand(&(struct access){.warp = warp, .space = SPACE_SHARED, .bytes = bytes}, &operands[0], lane);
    memset(to, 0, bytes);
    if (given == 0) continue;
    uint64_t from = row_of(warp, &operands[1])[lane] + (uint64_t)operands[1].offset;
    memcpy(to, reach_anew(&(struct access){.warp = warp, .space = SPACE_GLOBAL, .bytes = given}, lane, from), given);
  }
}

static void control_dependence(struct warp *warp, const struct instruction *instruction) {
  if (HAS(instruction->opcode, wait)) warp->after_earlier_grid |= warp->active;
}

static void do_nothing(struct warp *warp, const struct instruction *instruction) { (void)warp, (void)instruction; }

const struct named_handler memory_handlers[] = {
    {"ld", load},
    {"ldu", load},
    {"st", store},
    {"atom", atomic},
    {"red", reduce},
    {"cp", copy_to_shared},
    {"griddepcontrol", control_dependence},
    {"fence", do_nothing},
    {"membar", do_nothing},
    {"wgmma", do_nothing}, /* only its fences and waits have no unknown word */
    {"prefetch", do_nothing},
    {"prefetchu", do_nothing},
    {NULL, NULL},
};
