/* Zstandard, as RFC 8878 specifies it. Written to be short and safe, since fatbins are small. */
#include "backend/cuda/inspect/unpack.h"

static int highest_bit(uint32_t value) { return 31 - __builtin_clz(value); }

/* ---- Bits. Those outside the input read as zeros, and whoever reads checks the position afterwards. ---- */

struct bits {
  struct input input;
  int64_t position;
};

static uint32_t bits_at(const struct bits *bits, int64_t position, int count) {
  int missing = position < 0 ? (int)min_u64(-position, count) : 0;
  uint64_t start = position < 0 ? 0 : position, byte = start / 8;
  if (byte >= bits->input.left) return 0;
  size_t left = bits->input.left - byte;
  uint64_t word = left >= 8 ? load_number(bits->input.next + byte, 8) : load_number(bits->input.next + byte, left);
  return (uint32_t)((word >> start % 8 << missing) & (((uint64_t)1 << count) - 1));
}

static uint32_t read_forward(struct bits *bits, int count) {
  return bits_at(bits, (bits->position += count) - count, count);
}
static uint32_t read_backward(struct bits *bits, int count) { return bits_at(bits, bits->position -= count, count); }

/* Such a stream starts below the highest set bit of its last byte. */
static bool start_backward(struct input input, struct bits *out) {
  if (!input.left || !input.next[input.left - 1]) return false;
  *out = (struct bits){input, 8 * ((int64_t)input.left - 1) + highest_bit(input.next[input.left - 1])};
  return true;
}

/* ---- Finite state entropy ---- */

enum { MAX_FSE_LOG = 9, MAX_FSE_SYMBOLS = 53 };

struct distribution {
  int log, count;
  int16_t shares[MAX_FSE_SYMBOLS]; /* of 2 to the power `log`; -1 stands for "less than one" */
};

struct fse {
  bool ready;
  int log;
  struct fse_cell {
    uint8_t symbol, bits;
    uint16_t base;
  } cells[1 << MAX_FSE_LOG];
};

static bool read_distribution(struct input *from, int max_log, int max_count, struct distribution *out) {
  struct bits bits = {*from, 0};
  *out = (struct distribution){.log = 5 + (int)read_forward(&bits, 4)};
  if (out->log > max_log) return false;
  for (int remaining = 1 << out->log; remaining > 0;) {
    if (out->count >= max_count) return false;
    int width = highest_bit(remaining + 1), short_codes = (2 << width) - 2 - remaining;
    int value = (int)read_forward(&bits, width);
    if (value >= short_codes && read_forward(&bits, 1)) value += (1 << width) - short_codes;
    out->shares[out->count++] = (int16_t)(value - 1);
    remaining -= value ? value - 1 : 1;
    for (int zeros = value == 1 ? 3 : 0; zeros == 3; out->count += zeros) zeros = (int)read_forward(&bits, 2);
  }
  return input_take(from, divide_up(bits.position, 8), &bits.input);
}

static void build_fse(const struct distribution *distribution, struct fse *out) {
  int size = 1 << distribution->log, end = size, step = size / 2 + size / 8 + 3, at = 0;
  uint16_t next_state[MAX_FSE_SYMBOLS] = {0};
  for (int symbol = 0; symbol < distribution->count; symbol++) {
    int share = distribution->shares[symbol];
    if (share < 0) out->cells[--end].symbol = symbol;
    next_state[symbol] = share < 0 ? 1 : share;
  }
  for (int symbol = 0; symbol < distribution->count; symbol++) {
    for (int i = 0; i < distribution->shares[symbol]; i++) {
      out->cells[at].symbol = symbol;
      do at = (at + step) & (size - 1);
      while (at >= end);
    }
  }
  for (struct fse_cell *cell = out->cells; cell < out->cells + size; cell++) {
    int state = next_state[cell->symbol]++;
    cell->bits = distribution->log - highest_bit(state);
    cell->base = (state << cell->bits) - size;
  }
  out->log = distribution->log;
  out->ready = true;
}

static const struct fse_cell *first_cell(const struct fse *fse, struct bits *bits) {
  return &fse->cells[read_backward(bits, fse->log)];
}

static const struct fse_cell *next_cell(const struct fse *fse, const struct fse_cell *cell, struct bits *bits) {
  return &fse->cells[cell->base + read_backward(bits, cell->bits)];
}

/* ---- Literals ---- */

enum { MAX_HUFFMAN_LOG = 11, MAX_WEIGHTS = 255 };

struct huffman {
  int log; /* 0 until there is one */
  struct huffman_cell {
    uint8_t symbol, bits;
  } cells[1 << MAX_HUFFMAN_LOG];
};

/* Two states take turns, until one runs out of bits. Gives the count, or 0. */
static size_t read_coded_weights(struct input from, uint8_t *weights) {
  struct distribution distribution;
  struct bits bits;
  if (!read_distribution(&from, 6, MAX_HUFFMAN_LOG + 1, &distribution) || !start_backward(from, &bits)) return 0;
  struct fse fse = {0};
  build_fse(&distribution, &fse);
  const struct fse_cell *cells[2];
  for (int i = 0; i < 2; i++) cells[i] = first_cell(&fse, &bits);
  for (size_t count = 0; count + 2 <= MAX_WEIGHTS; count++) {
    weights[count] = cells[count % 2]->symbol;
    weights[count + 1] = cells[(count + 1) % 2]->symbol;
    cells[count % 2] = next_cell(&fse, cells[count % 2], &bits);
    if (bits.position < 0) return count + 2;
  }
  return 0;
}

static size_t read_weights(struct input *from, uint8_t *weights) {
  uint64_t header;
  struct input data;
  if (!input_number(from, 1, &header)) return 0;
  if (header < 128) return input_take(from, header, &data) ? read_coded_weights(data, weights) : 0;
  size_t count = header - 127;
  if (!input_take(from, divide_up(count, 2), &data)) return 0;
  for (size_t i = 0; i < count; i++) weights[i] = i % 2 ? data.next[i / 2] & 15 : data.next[i / 2] >> 4;
  return count;
}

static bool read_huffman(struct input *from, struct huffman *out) {
  uint8_t weights[MAX_WEIGHTS + 1];
  size_t count = read_weights(from, weights), at = 0;
  uint32_t total = 0;
  for (size_t i = 0; i < count; i++) total += 1u << weights[i] >> 1;
  if (!total || highest_bit(total) >= MAX_HUFFMAN_LOG) return false;
  out->log = highest_bit(total) + 1;
  uint32_t rest = (1u << out->log) - total; /* the last symbol's share */
  if (rest & (rest - 1)) return false;
  weights[count++] = highest_bit(rest) + 1;
  for (int weight = 1; weight <= out->log; weight++)
    for (size_t symbol = 0; symbol < count; symbol++)
      for (int i = 0; weights[symbol] == weight && i < 1 << (weight - 1); i++)
        out->cells[at++] = (struct huffman_cell){symbol, out->log + 1 - weight};
  return true;
}

static bool decode_stream(const struct huffman *huffman, struct input from, unsigned char *to, size_t length) {
  struct bits bits;
  if (!huffman->log || !start_backward(from, &bits)) return false;
  for (size_t i = 0; i < length; i++) {
    struct huffman_cell cell = huffman->cells[bits_at(&bits, bits.position - huffman->log, huffman->log)];
    to[i] = cell.symbol;
    bits.position -= cell.bits;
  }
  return bits.position == 0;
}

static bool decode_four_streams(const struct huffman *huffman, struct input from, unsigned char *to, size_t length) {
  size_t quarter = divide_up(length, 4);
  uint64_t sizes;
  if (3 * quarter > length || !input_number(&from, 6, &sizes)) return false;
  struct input stream;
  for (size_t i = 0; i < 3; i++)
    if (!input_take(&from, sizes >> 16 * i & 0xffff, &stream) ||
        !decode_stream(huffman, stream, to + i * quarter, quarter))
      return false;
  return decode_stream(huffman, from, to + 3 * quarter, length - 3 * quarter);
}

enum { RAW, RUN, CODED, CODED_AS_BEFORE };

/* They are put at the far end of the output, and the sequences move them forward from there. */
static bool read_literals(struct input *from, struct huffman *huffman, const struct output *to, struct input *out) {
  if (!from->left) return false;
  unsigned kind = *from->next & 3, format = *from->next >> 2 & 3;
  static const uint8_t header_bytes[2][4] = {{1, 2, 1, 3}, {3, 3, 4, 5}};
  size_t width = header_bytes[kind >= CODED][format], size_bits = 4 * width - 2;
  uint64_t header;
  if (!input_number(from, width, &header)) return false;
  size_t length = kind >= CODED ? (header >> 4) & ((1u << size_bits) - 1) : header >> (width == 1 ? 3 : 4);
  if (length > to->length - to->filled) return false;
  if (kind == RAW) return input_take(from, length, out);

  unsigned char *literals = to->start + to->length - length;
  *out = (struct input){literals, length};
  struct input data;
  if (!input_take(from, kind == RUN ? 1 : header >> (4 + size_bits), &data)) return false;
  if (kind == RUN) return memset(literals, *data.next, length);
  if (kind == CODED && !read_huffman(&data, huffman)) return false;
  return (format ? decode_four_streams : decode_stream)(huffman, data, literals, length);
}

/* ---- Sequences: so many literals, then a match of some length at some offset ---- */

enum { LITERALS, OFFSET, MATCH, FIELDS };

static const struct field {
  int max_log, symbols;
  struct distribution usual;
  uint32_t smallest, plain_symbols; /* these stand for one length each; those after have extra bits */
  uint8_t extra_bits[21];
} fields[FIELDS] = {
    /* clang-format off */
    [LITERALS] = {9, 36, {6, 36, {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1,
                                  1, 1, 1, 1, -1, -1, -1, -1}},
                  0, 16, {1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
    [OFFSET] = {8, 32, {5, 29, {1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                -1, -1, -1, -1, -1}},
                0, 0, {0}},
    [MATCH] = {9, 53, {6, 53, {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                               1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1}},
               3, 32, {1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
    /* clang-format on */
};

/* What one block leaves for the next. */
struct frame {
  struct huffman huffman;
  struct fse tables[FIELDS];
  size_t recent_offsets[3];
};

static bool read_table(struct input *from, const struct field *field, unsigned mode, struct fse *table) {
  struct distribution distribution = field->usual;
  uint64_t symbol;
  if (mode == CODED_AS_BEFORE) return table->ready;
  if (mode == CODED && !read_distribution(from, field->max_log, field->symbols, &distribution)) return false;
  if (mode != RUN) build_fse(&distribution, table);
  else if (input_number(from, 1, &symbol) && symbol < (uint64_t)field->symbols)
    *table = (struct fse){true, 0, {{symbol, 0, 0}}};
  else return false;
  return true;
}

static size_t read_length(const struct field *field, unsigned symbol, struct bits *bits) {
  if (symbol < field->plain_symbols) return field->smallest + symbol;
  size_t length = field->smallest + field->plain_symbols, index = symbol - field->plain_symbols;
  for (size_t i = 0; i < index; i++) length += (size_t)1 << field->extra_bits[i];
  return length + read_backward(bits, field->extra_bits[index]);
}

/* Codes up to 3 stand for recent offsets. */
static size_t resolve_offset(size_t recent[3], size_t code, bool has_literals) {
  size_t age = code > 3 ? 3 : code - has_literals;
  size_t offset = code > 3 ? code - 3 : age == 3 ? recent[0] - 1 : recent[age];
  for (size_t i = min_u64(age, 2); i > 0; i--) recent[i] = recent[i - 1];
  return recent[0] = offset;
}

static bool run_sequences(struct input from, uint64_t count, struct frame *frame, struct input *literals,
                          struct output *to) {
  uint64_t modes;
  struct bits bits;
  if (!input_number(&from, 1, &modes) || modes & 3) return false;
  for (int i = 0; i < FIELDS; i++)
    if (!read_table(&from, &fields[i], modes >> (6 - 2 * i) & 3, &frame->tables[i])) return false;
  if (!start_backward(from, &bits)) return false;
  const struct fse_cell *cells[FIELDS];
  for (int i = 0; i < FIELDS; i++) cells[i] = first_cell(&frame->tables[i], &bits);

  while (count--) {
    size_t code = ((size_t)1 << cells[OFFSET]->symbol) + read_backward(&bits, cells[OFFSET]->symbol);
    size_t matched = read_length(&fields[MATCH], cells[MATCH]->symbol, &bits);
    size_t copied = read_length(&fields[LITERALS], cells[LITERALS]->symbol, &bits);
    if (!output_copy(to, literals, copied) ||
        !output_repeat(to, resolve_offset(frame->recent_offsets, code, copied), matched))
      return false;
    static const int update_order[] = {LITERALS, MATCH, OFFSET};
    for (const int *i = update_order; count && i < update_order + FIELDS; i++)
      cells[*i] = next_cell(&frame->tables[*i], cells[*i], &bits);
  }
  return bits.position == 0;
}

static bool unpack_coded_block(struct input from, struct frame *frame, struct output *to) {
  struct input literals;
  uint64_t count, more = 0;
  if (!read_literals(&from, &frame->huffman, to, &literals) || !input_number(&from, 1, &count)) return false;
  if (count >= 128 && !input_number(&from, count == 255 ? 2 : 1, &more)) return false;
  if (count >= 128) count = more + (count == 255 ? 0x7f00 : (count - 128) << 8);
  return (count ? run_sequences(from, count, frame, &literals, to) : !from.left) &&
         output_copy(to, &literals, literals.left);
}

static bool unpack_block(struct input *from, uint64_t kind, size_t size, struct frame *frame, struct output *to) {
  struct input data;
  if (kind == RAW) return output_copy(to, from, size);
  if (kind == RUN) return size && output_copy(to, from, 1) && output_repeat(to, 1, size - 1);
  return kind == CODED && input_take(from, size, &data) && unpack_coded_block(data, frame, to);
}

bool zstd_unpack(struct input from, struct output *to) {
  uint64_t magic, descriptor, skipped, length;
  if (!input_number(&from, 4, &magic) || magic != 0xfd2fb528 || !input_number(&from, 1, &descriptor)) return false;
  enum { DICTIONARY_OR_RESERVED = 0x0b, CHECKSUM = 0x04, NO_WINDOW = 0x20 };
  size_t width = descriptor >> 6 ? 1u << (descriptor >> 6) : !!(descriptor & NO_WINDOW);
  if (descriptor & DICTIONARY_OR_RESERVED || !input_number(&from, !(descriptor & NO_WINDOW), &skipped)) return false;
  if (!input_number(&from, width, &length) || (width && length + (width == 2 ? 256 : 0) != to->length)) return false;

  struct frame frame = {.recent_offsets = {1, 4, 8}};
  for (uint64_t header = 0; !(header & 1);)
    if (!input_number(&from, 3, &header) || !unpack_block(&from, header >> 1 & 3, header >> 3, &frame, to))
      return false;
  return to->filled == to->length && from.left == (descriptor & CHECKSUM ? 4 : 0);
}
