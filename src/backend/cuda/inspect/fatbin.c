/* A fatbin is a header and a row of entries, each of them PTX or a cubin, and perhaps compressed. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/cuda/inspect/inspect.h"
#include "backend/cuda/inspect/unpack.h"
#include "backend/cuda/module/target.h"
#include "base/bytes.h"

enum { HEADER_BYTES = 16, BODY_BYTES_AT = 8, MIN_ENTRY_HEADER_BYTES = 64 };
enum { KIND_PTX = 1, KIND_CUBIN = 2 };
enum { PACKED_OLD = 0x1000, PACKED_LZ4 = 0x2000, PACKED_OTHER = 0x4000, PACKED_ZSTD = 0x8000 };
enum { MADE_ON_LINUX = 0x10, MADE_ON_WINDOWS = 0x40 };
enum { PACKED = PACKED_OLD | PACKED_LZ4 | PACKED_OTHER | PACKED_ZSTD };

struct entry {
  uint64_t kind, architecture, flags, packing, unpacked_length;
  const unsigned char *bytes;
  uint64_t length;
  uint64_t start, end; /* within the fatbin, with its header and padding */
};

static kiln_status read_entry_header(const struct inspection *fatbin, uint64_t *at, uint64_t end, struct entry *out) {
  const unsigned char *header = (const unsigned char *)fatbin->bytes + *at;
  bool fits = span_fits(*at, MIN_ENTRY_HEADER_BYTES, end);
  uint64_t header_bytes = fits ? load_number(header + 4, 4) : 0, padded_length = fits ? load_number(header + 8, 8) : 0;
  fits = header_bytes >= MIN_ENTRY_HEADER_BYTES && span_fits(*at + header_bytes, padded_length, end);
  if (fits) {
    *out = (struct entry){.kind = load_number(header, 2),
                          .architecture = load_number(header + 28, 4),
                          .flags = load_number(header + 40, 8),
                          .unpacked_length = load_number(header + 56, 8),
                          .bytes = header + header_bytes};
    out->packing = out->flags & PACKED;
    out->length = out->packing ? load_number(header + 16, 4) : padded_length;
    uint64_t options_at = load_number(header + 20, 4), name_at = load_number(header + 32, 4);
    fits = out->length <= min_u64(padded_length, BINARY_MAX_BYTES) && out->unpacked_length <= BINARY_MAX_BYTES &&
           out->architecture < 1000 && options_at <= header_bytes &&
           span_fits(name_at, load_number(header + 36, 4), header_bytes);
  }
  if (!fits) return FAIL_DAMAGED(fatbin, "the entry at byte %" PRIu64 " makes no sense", *at);
  out->start = *at;
  out->end = *at += header_bytes + padded_length;
  return KILN_OK;
}

static kiln_status unpack(const struct inspection *fatbin, const struct entry *entry, struct text *out) {
  if (!entry->packing) {
    text_append(out, entry->bytes, entry->length);
    return text_status(out);
  }
  if (entry->packing != PACKED_LZ4 && entry->packing != PACKED_ZSTD)
    return FAIL(KILN_ERROR_UNSUPPORTED,
                "%s is damaged, or compressed in a way that Kiln can't check; build it with nvcc --no-compress",
                fatbin->name);
  struct packed from = {entry->bytes, entry->length, entry->unpacked_length};
  char *to = text_extend(out, from.unpacked_length);
  if (!to) return FAIL_NO_MEMORY();
  return entry->packing == PACKED_LZ4 ? unpack_lz4(fatbin, from, to) : unpack_zstd(fatbin, from, to);
}

static kiln_status read_entry(struct inspection *fatbin, const struct entry *entry) {
  CLEANUP(text_free) struct text plain = {0};
  KILN_TRY(unpack(fatbin, entry, &plain));
  struct inspection inner = {fatbin->name, text_string(&plain), plain.length, .contents = fatbin->contents};
  KILN_TRY(entry->kind == KIND_PTX ? inspect_ptx(&inner) : inspect_cubin(&inner));
  fatbin->relocatable = inner.relocatable;
  if (entry->flags & MADE_ON_LINUX) fatbin->contents->data_model = DATA_MODEL_LINUX;
  if (entry->flags & MADE_ON_WINDOWS) fatbin->contents->data_model = DATA_MODEL_WINDOWS;
  return KILN_OK;
}

/* Those that hold PTX or a cubin, and not, say, input for link-time optimisation. */
struct entry_list {
  ARRAY(struct entry) all;
};

static void entry_list_free(struct entry_list *entries) { free(entries->all.items); }

static kiln_status list_entries(const struct inspection *fatbin, struct entry_list *out) {
  uint64_t body = fatbin->length < HEADER_BYTES ? 0 : load_number(fatbin->bytes + BODY_BYTES_AT, 8);
  if (!span_fits(HEADER_BYTES, body, fatbin->length))
    return FAIL_DAMAGED(fatbin, "it has %zu of %" PRIu64 " bytes", fatbin->length, HEADER_BYTES + body);
  if (!body || load_number(fatbin->bytes + 6, 2) != HEADER_BYTES)
    return FAIL_DAMAGED(fatbin, "%s", "its header makes no sense");
  for (uint64_t at = HEADER_BYTES; at < HEADER_BYTES + body;) {
    struct entry entry;
    KILN_TRY(read_entry_header(fatbin, &at, HEADER_BYTES + body, &entry));
    if (entry.kind == KIND_PTX || entry.kind == KIND_CUBIN) KILN_TRY(ARRAY_PUSH(out->all, entry));
  }
  return KILN_OK;
}

static struct target target_of(const struct entry *entry) {
  return (struct target){.architecture = (int)entry->architecture, .ptx = entry->kind == KIND_PTX};
}

kiln_status inspect_fatbin(struct inspection *fatbin, int device) {
  CLEANUP(entry_list_free) struct entry_list entries = {0};
  KILN_TRY(list_entries(fatbin, &entries));
  CLEANUP(text_free) struct text targets = {0};
  const struct entry *best = NULL;
  for (size_t i = 0; i < entries.all.count; i++) {
    const struct entry *entry = &entries.all.items[i];
    text_printf(&targets, "%s%s", i ? ", " : "", target_name(target_of(entry)).text);
    if (target_fit(target_of(entry), device) > (best ? target_fit(target_of(best), device) : 0)) best = entry;
  }
  if (best) return read_entry(fatbin, best);
  return target_fail_none(fatbin->name, targets.length ? targets.data : "no GPU", device);
}

kiln_status fatbin_split(const struct inspection *fatbin, struct binaries *out) {
  CLEANUP(entry_list_free) struct entry_list entries = {0};
  KILN_TRY(list_entries(fatbin, &entries));
  for (size_t i = 0; i < entries.all.count; i++) {
    const struct entry *entry = &entries.all.items[i];
    KILN_TRY(ARRAY_PUSH(out->all, (struct binary){0}));
    struct binary *single = &out->all.items[out->all.count - 1];
    snprintf(single->target, sizeof single->target, "%s", target_name(target_of(entry)).text);
    text_append(&single->code, fatbin->bytes, HEADER_BYTES);
    text_append(&single->code, fatbin->bytes + entry->start, entry->end - entry->start);
    KILN_TRY(text_status(&single->code));
    store_number(single->code.data + BODY_BYTES_AT, entry->end - entry->start, 8);
  }
  return KILN_OK;
}
