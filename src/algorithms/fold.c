/* kiln_reduce, kiln_scan and kiln_select: what they accept. */
#include <inttypes.h>
#include <string.h>

#include <kiln/api/algorithms.h>

#include "algorithms/fold_launch.h"
#include "core/handle/desc.h"
#include "core/launch/arg.h"
#include "core/queue/stream.h"

static kiln_status start_fold(struct call *call, kiln_stream handle, const struct source *source, struct fold *out) {
  *out = (struct fold){.stream = handle, .recipe.source = source};
  struct stream *stream;
  return hold_stream(call, handle, &stream);
}

static kiln_status hold_inputs(struct call *call, struct fold *fold, kiln_buffer from, kiln_buffer with,
                               uint64_t count) {
  KILN_TRY(operand_hold(call, "from", from, count, &fold->from));
  return with.id ? operand_hold(call, "with", with, count, &fold->with) : KILN_OK;
}

static kiln_status read_constant(struct fold *fold, const kiln_arg *constant) {
  if (constant->kind == ARG_NONE) return KILN_OK;
  fold->recipe.choices.has_constant = true;
  if (arg_is_number(constant) && arg_convert(constant, fold->from.type, &fold->constant_bits)) return KILN_OK;
  CLEANUP(text_free) struct text given = {0};
  arg_describe(constant, &given);
  return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`constant` is %s, where a number that %s can hold belongs",
              text_string(&given), kiln_type_name(fold->from.type));
}

static kiln_status check_apart_from_inputs(const struct fold *fold, const struct operand *output) {
  KILN_TRY(operands_check_apart(output, &fold->from));
  return operands_check_apart(output, &fold->with);
}

static kiln_status check_doubles(const struct context *context, const struct fold *fold) {
  if (fold->from.type != KILN_F64 && fold->with.type != KILN_F64 && fold->to.type != KILN_F64) return KILN_OK;
  const kiln_device *device = &context->device->record;
  for (const char *const *extension = device->extensions; *extension; extension++)
    if (strcmp(*extension, "cl_khr_fp64") == 0) return KILN_OK;
  return FAIL(KILN_ERROR_UNSUPPORTED, "%s (%s) can't compute in float64, since it lacks cl_khr_fp64", device->id,
              device->name);
}

static kiln_status finish_fold(struct call *call, struct fold *fold) {
  KILN_TRY(check_doubles(call->context, fold));
  return fold_launch(call->context, fold);
}

/* ---- Reduce and scan ---- */

static kiln_status read_operation(struct recipe *recipe, const kiln_fold_desc *desc) {
  KILN_TRY(check_flags(desc->flags, KILN_FOLD_EXCLUSIVE));
  if (desc->operation > KILN_ARGMAX)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "%" PRIu32 " is no kiln_operation", desc->operation);
  if (!desc->combine != !desc->identity)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`combine` and `identity` go together, and `%s` is missing",
                desc->combine ? "identity" : "combine");
  if (desc->combine && desc->operation)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`combine` takes the place of `operation`; give only one of them");
  recipe->choices.operation = desc->combine ? OPERATION_COMBINE : desc->operation;
  recipe->choices.exclusive = desc->flags & KILN_FOLD_EXCLUSIVE;
  recipe->expressions[EXPRESSION_MAP] = desc->map;
  recipe->expressions[EXPRESSION_COMBINE] = desc->combine;
  recipe->expressions[EXPRESSION_IDENTITY] = desc->identity;
  return KILN_OK;
}

static kiln_status read_fold(struct call *call, struct fold *fold, kiln_buffer from, uint64_t count,
                             const kiln_fold_desc *theirs) {
  kiln_fold_desc desc;
  KILN_TRY(DESC_READ(&desc, theirs));
  KILN_TRY(read_operation(&fold->recipe, &desc));
  KILN_TRY(hold_inputs(call, fold, from, desc.with, count));
  return read_constant(fold, &desc.constant);
}

kiln_status kiln_reduce(kiln_stream stream, kiln_buffer to, kiln_buffer from, uint64_t count,
                        const kiln_fold_desc *desc) {
  API_CALL(call);
  struct fold fold;
  KILN_TRY(start_fold(&call, stream, &reduce_source, &fold));
  KILN_TRY(read_fold(&call, &fold, from, count, desc));
  if (fold.recipe.choices.exclusive) return FAIL(KILN_ERROR_INVALID_ARGUMENT, "KILN_FOLD_EXCLUSIVE is only for a scan");
  KILN_TRY(operand_hold(&call, "to", to, 1, &fold.to));
  if (finds_index(&fold.recipe.choices)) KILN_TRY(operand_check_integer(&fold.to, count ? count - 1 : 0, "an index"));
  KILN_TRY(check_apart_from_inputs(&fold, &fold.to));
  return finish_fold(&call, &fold);
}

/* A result may take the very place of its own element, but no other. */
static kiln_status check_scan_overlap(struct fold *fold, const struct operand *input) {
  bool coincide = operands_coincide(&fold->to, input);
  fold->in_place |= coincide;
  if (coincide || operands_check_apart(&fold->to, input) == KILN_OK) return KILN_OK;
  return FAIL(KILN_ERROR_INVALID_ARGUMENT, "%s, or the very same elements", error_reason());
}

kiln_status kiln_scan(kiln_stream stream, kiln_buffer to, kiln_buffer from, uint64_t count,
                      const kiln_fold_desc *desc) {
  API_CALL(call);
  struct fold fold;
  KILN_TRY(start_fold(&call, stream, &scan_source, &fold));
  KILN_TRY(read_fold(&call, &fold, from, count, desc));
  if (finds_index(&fold.recipe.choices))
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "KILN_ARGMIN and KILN_ARGMAX are only for kiln_reduce");
  KILN_TRY(operand_hold(&call, "to", to, count, &fold.to));
  KILN_TRY(check_scan_overlap(&fold, &fold.from));
  KILN_TRY(check_scan_overlap(&fold, &fold.with));
  return finish_fold(&call, &fold);
}

/* ---- Select ---- */

kiln_status kiln_select(kiln_stream stream, kiln_buffer to, kiln_buffer kept, kiln_buffer from, uint64_t count,
                        const kiln_select_desc *desc) {
  API_CALL(call);
  struct fold fold;
  KILN_TRY(start_fold(&call, stream, &select_source, &fold));
  kiln_select_desc ours;
  KILN_TRY(DESC_READ(&ours, desc));
  fold.recipe.choices.operation = OPERATION_COUNT;
  fold.recipe.expressions[EXPRESSION_KEEP] = ours.keep;
  fold.recipe.expressions[EXPRESSION_MAP] = ours.map;
  KILN_TRY(hold_inputs(&call, &fold, from, ours.with, count));
  KILN_TRY(read_constant(&fold, &ours.constant));

  KILN_TRY(operand_hold(&call, "to", to, 0, &fold.to));
  fold.to.count = min_u64(count, fold.to.buffer->bytes / type_facts[fold.to.type].bytes);
  KILN_TRY(operand_hold(&call, "kept", kept, 1, &fold.kept));
  KILN_TRY(operand_check_integer(&fold.kept, count, "a count"));
  KILN_TRY(check_apart_from_inputs(&fold, &fold.to));
  KILN_TRY(check_apart_from_inputs(&fold, &fold.kept));
  KILN_TRY(operands_check_apart(&fold.kept, &fold.to));
  return finish_fold(&call, &fold);
}
