/* A fatbin is a header and a row of entries, each of them PTX or a cubin, and perhaps compressed. */
#include <inttypes.h>
#include <stdio.h>

#include "base/bytes.h"
#include "cuda/module/binary.h"
#include "cuda/module/target.h"

enum { HEADER_BYTES = 16, MIN_ENTRY_HEADER_BYTES = 64 };
enum { KIND_PTX = 1, KIND_CUBIN = 2 };
enum { PACKED_OLD = 0x1000, PACKED_LZ4 = 0x2000, PACKED_OTHER = 0x4000, PACKED_ZSTD = 0x8000 };
enum { PACKED = PACKED_OLD | PACKED_LZ4 | PACKED_OTHER | PACKED_ZSTD };

struct entry {
  uint64_t kind, architecture, packing, unpacked_length;
  const unsigned char *bytes;
  uint64_t length;
};

/* A length of 15 goes on in further bytes, until one isn't 255. */
static uint64_t lz4_length(const struct entry *entry, uint64_t *at, uint64_t length) {
  for (bool more = length == 15; more && *at < entry->length; more = entry->bytes[(*at)++] == 255)
    length += entry->bytes[*at];
  return length;
}

/* False if it is damaged, or if `out` ran out of memory. */
static bool lz4_unpack(const struct entry *entry, struct text *out) {
  for (uint64_t at = 0; at < entry->length && !out->out_of_memory;) {
    unsigned token = entry->bytes[at++];
    uint64_t literals = lz4_length(entry, &at, token >> 4);
    if (!span_fits(at, literals, entry->length)) return false;
    text_append(out, entry->bytes + at, literals);
    at += literals;
    if (!span_fits(at, 2, entry->length)) return at == entry->length && out->length == entry->unpacked_length;

    uint64_t distance = load_number(entry->bytes + at, 2);
    at += 2;
    uint64_t repeated = lz4_length(entry, &at, token & 15) + 4;
    if (!distance || distance > out->length || out->length + repeated > entry->unpacked_length) return false;
    char *to = text_extend(out, repeated);
    for (const char *from = to ? to - distance : NULL; to && repeated--;) *to++ = *from++;
  }
  return false;
}

/* Follows the frame's blocks to its end, without unpacking them (RFC 8878). */
static bool zstd_frame_is_whole(const struct entry *entry) {
  if (entry->length < 6 || load_number(entry->bytes, 4) != 0xfd2fb528) return false;
  static const unsigned char dictionary_bytes[] = {0, 1, 2, 4}, size_bytes[] = {0, 2, 4, 8};
  unsigned descriptor = entry->bytes[4];
  bool single_segment = descriptor & 0x20, checksummed = descriptor & 4;
  uint64_t at = 5 + !single_segment + dictionary_bytes[descriptor & 3];
  uint64_t width = max_u64(size_bytes[descriptor >> 6], single_segment);
  if (!span_fits(at, width, entry->length)) return false;
  if (width && load_number(entry->bytes + at, width) + (width == 2 ? 256 : 0) != entry->unpacked_length) return false;
  at += width;
  for (bool last = false; !last;) {
    if (!span_fits(at, 3, entry->length)) return false;
    uint64_t block = load_number(entry->bytes + at, 3), kind = block >> 1 & 3;
    if (kind == 3) return false;
    last = block & 1;
    at += 3 + (kind == 1 ? 1 : block >> 3);
  }
  return at + (checksummed ? 4 : 0) == entry->length;
}

static kiln_status read_entry_header(const struct binary *fatbin, uint64_t *at, uint64_t end, struct entry *out) {
  const unsigned char *header = (const unsigned char *)fatbin->bytes + *at;
  bool fits = span_fits(*at, MIN_ENTRY_HEADER_BYTES, end);
  uint64_t header_bytes = fits ? load_number(header + 4, 4) : 0, padded_length = fits ? load_number(header + 8, 8) : 0;
  fits = header_bytes >= MIN_ENTRY_HEADER_BYTES && span_fits(*at + header_bytes, padded_length, end);
  if (fits) {
    *out = (struct entry){.kind = load_number(header, 2),
                          .architecture = load_number(header + 28, 4),
                          .packing = load_number(header + 40, 8) & PACKED,
                          .unpacked_length = load_number(header + 56, 8),
                          .bytes = header + header_bytes};
    out->length = out->packing ? load_number(header + 16, 4) : padded_length;
    uint64_t options_at = load_number(header + 20, 4), name_at = load_number(header + 32, 4);
    fits = out->length <= padded_length && out->unpacked_length <= IMAGE_MAX_BYTES && out->architecture < 1000 &&
           options_at <= header_bytes && span_fits(name_at, load_number(header + 36, 4), header_bytes);
  }
  if (!fits) return FAIL_DAMAGED(fatbin, "the entry at byte %" PRIu64 " makes no sense", *at);
  *at += header_bytes + padded_length;
  return KILN_OK;
}

/* Leaves `out` opaque if only the driver can read the entry. */
static kiln_status read_entry(const struct entry *entry, struct binary *out) {
  CLEANUP(text_free) struct text plain = {0};
  bool sound = true;
  if (entry->packing == PACKED_LZ4) sound = lz4_unpack(entry, &plain);
  else if (entry->packing == PACKED_ZSTD) sound = zstd_frame_is_whole(entry);
  else if (!entry->packing) text_append(&plain, entry->bytes, entry->length);
  KILN_TRY(text_status(&plain));
  if (!sound) return FAIL_DAMAGED(out, "its code for architecture %" PRIu64 " can't be unpacked", entry->architecture);
  out->opaque = entry->packing && entry->packing != PACKED_LZ4;
  if (out->opaque) return KILN_OK;
  out->bytes = text_string(&plain);
  out->length = plain.length;
  return entry->kind == KIND_PTX ? ptx_read(out) : cubin_read(out);
}

kiln_status fatbin_read(struct binary *fatbin, int device) {
  uint64_t body = fatbin->length < HEADER_BYTES ? 0 : load_number(fatbin->bytes + 8, 8);
  if (!span_fits(HEADER_BYTES, body, fatbin->length))
    return FAIL_DAMAGED(fatbin, "it has %zu of %" PRIu64 " bytes", fatbin->length, HEADER_BYTES + body);
  if (!body || load_number(fatbin->bytes + 6, 2) != HEADER_BYTES)
    return FAIL_DAMAGED(fatbin, "%s", "its header makes no sense");

  /* The kernels are those of the entry that the driver will pick. */
  CLEANUP(image_free) struct image best = {0};
  CLEANUP(text_free) struct text targets = {0};
  int best_fit = 0;
  fatbin->opaque = true;
  for (uint64_t at = HEADER_BYTES; at < HEADER_BYTES + body;) {
    struct entry entry;
    KILN_TRY(read_entry_header(fatbin, &at, HEADER_BYTES + body, &entry));
    if (entry.kind != KIND_PTX && entry.kind != KIND_CUBIN) continue; /* such as input for link-time optimisation */
    CLEANUP(image_free) struct image contents = {0};
    struct binary inner = {.name = fatbin->name, .contents = &contents};
    KILN_TRY(read_entry(&entry, &inner));

    struct target target = {.architecture = (int)entry.architecture, .ptx = entry.kind == KIND_PTX};
    text_printf(&targets, "%s%s", targets.length ? ", " : "", target_name(target).text);
    if (target_fit(target, device) <= best_fit) continue;
    best_fit = target_fit(target, device);
    fatbin->opaque = inner.opaque;
    fatbin->relocatable = inner.relocatable;
    image_free(&best);
    best = contents;
    contents = (struct image){0};
  }
  return best_fit ? image_add_contents(fatbin->contents, &best)
                  : target_fail_none(fatbin->name, targets.length ? targets.data : "no GPU", device);
}
