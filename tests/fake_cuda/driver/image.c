/* Finds the kernels, parameters and globals in a cubin or in PTX. Like the driver, it trusts a binary's own lengths. */
#include "backend/cuda/inspect/elf_format.h"
#include "internal.h"

#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
#define SPACE " \t\r\n"

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static struct symbol *add_symbol(struct image *image, const char *name, size_t length, bool is_kernel) {
  struct symbol symbol = {
      .name = memcpy(allocate(length + 1), name, length), .is_kernel = is_kernel, .max_threads = MAX_BLOCK_THREADS};
  APPEND(image->symbols, image->count, symbol);
  return &image->symbols[image->count - 1];
}

/* ---- Cubins ---- */

#define READ(type, address) (*(type *)memcpy(&(type){0}, address, sizeof(type)))

enum { SIZED_VALUE = 4, MAX_THREADS = 0x05, REQUIRED_THREADS = 0x10, PARAMETER = 0x17, LARGE_PARAMETER = 0x45 };

static struct elf_section section_at(const char *file, size_t index) {
  return READ(struct elf_section,
              file + READ(struct elf_header, file).sections_at + index * sizeof(struct elf_section));
}

/* Empty if there is none. */
static struct elf_section section_named(const char *file, const char *prefix, const char *name) {
  struct elf_header header = READ(struct elf_header, file);
  const char *names = file + section_at(file, header.names_section).offset;
  for (size_t i = 0; i < header.section_count; i++) {
    const char *own = names + section_at(file, i).name;
    if (starts_with(own, prefix) && strcmp(own + strlen(prefix), name) == 0) return section_at(file, i);
  }
  return (struct elf_section){0};
}

/* A list of records, each a format byte, an attribute byte, and a 16-bit value or length. */
static CUresult read_kernel_facts(const char *file, struct symbol *kernel) {
  struct elf_section facts = section_named(file, ".nv.info.", kernel->name);
  for (const char *at = file + facts.offset, *end = at + facts.bytes; at < end;) {
    const char *value = at + 4;
    if (at[1] == PARAMETER || at[1] == LARGE_PARAMETER) {
      unsigned index = READ(uint16_t, value + 4);
      uint32_t packed = READ(uint32_t, value + 8);
      REQUIRE(index < FAKE_MAX_ARGUMENTS, NOT_SUPPORTED);
      kernel->parameters[index].offset = READ(uint16_t, value + 6);
      kernel->parameters[index].bytes = at[1] == PARAMETER ? packed >> 18 : packed & 0xffff;
      kernel->parameter_count++;
    } else if (at[1] == MAX_THREADS || at[1] == REQUIRED_THREADS) {
      kernel->max_threads = READ(uint32_t, value) * READ(uint32_t, value + 4) * READ(uint32_t, value + 8);
    }
    at = value + (at[0] == SIZED_VALUE ? READ(uint16_t, at + 2) : 0);
  }
  /* From sm_90 on, the section includes what the system reserves. */
  size_t shared = section_named(file, ".nv.shared.", kernel->name).bytes;
  kernel->bytes = settings.architecture >= 90 && shared >= 1024 ? shared - 1024 : shared;
  return CUDA_SUCCESS;
}

static bool runs_here(const char *file) {
  struct elf_header header = READ(struct elf_header, file);
  int architecture = (int)(header.abi_version >= 8 ? header.flags >> 8 : header.flags) & 0xff;
  return architecture / 10 == settings.architecture / 10 && architecture <= settings.architecture;
}

static CUresult read_cubin(const char *file, struct image *out) {
  if (READ(struct elf_header, file).machine != ELF_MACHINE_CUDA) return CUDA_ERROR_INVALID_IMAGE;
  if (!runs_here(file)) return CUDA_ERROR_NO_BINARY_FOR_GPU;
  struct elf_section table = section_named(file, ".symtab", "");
  const char *names = file + section_at(file, table.link).offset;
  for (size_t at = 0; at < table.bytes; at += sizeof(struct elf_symbol)) {
    struct elf_symbol symbol = READ(struct elf_symbol, file + table.offset + at);
    const char *name = names + symbol.name;
    int type = symbol.binding_and_type & SYMBOL_TYPE_MASK;
    if (type == SYMBOL_FUNCTION && symbol.flags & SYMBOL_IS_KERNEL) {
      TRY(read_kernel_facts(file, add_symbol(out, name, strlen(name), true)));
    } else if (type == SYMBOL_OBJECT && symbol.bytes && symbol.section != INDEX_UNDEFINED) {
      struct elf_section home = section_at(file, symbol.section);
      struct symbol *global = add_symbol(out, name, strlen(name), false);
      global->bytes = symbol.bytes;
      if (home.type == SECTION_DATA) global->initial = file + home.offset + symbol.offset;
    }
  }
  return CUDA_SUCCESS;
}

/* ---- PTX ---- */

/* Reads the likes of ".align 8 .b8 name[16]", and gives what follows. */
static const char *read_variable(const char *at, size_t *bytes, size_t *alignment, const char **name) {
  unsigned bits = 8, aligned = 0, count = 1;
  bool pointer = false; /* then .align is about its target */
  for (; *(at += strspn(at, SPACE "0123456789")) == '.'; at += 1 + strspn(at + 1, IDENTIFIER)) {
    pointer = pointer || starts_with(at, ".ptr");
    if (!pointer && starts_with(at, ".align")) aligned = strtoul(at + strlen(".align"), NULL, 10);
    if (at[1] && strchr("bsuf", at[1]) && at[2] >= '1' && at[2] <= '9') bits = strtoul(at + 2, NULL, 10);
  }
  *name = at;
  at += strspn(at, IDENTIFIER);
  if (*at == '[') count = strtoul(at + 1, NULL, 10);
  *bytes = (size_t)bits / 8 * count;
  *alignment = aligned ? aligned : bits < 8 ? 1 : bits / 8;
  return at;
}

static CUresult read_ptx_kernel(const char *at, struct image *out) {
  at += strspn(at, SPACE);
  struct symbol *kernel = add_symbol(out, at, strspn(at, IDENTIFIER), true);
  const char *body = at + strcspn(at, "{"), *name;
  for (size_t offset = 0, bytes, alignment; (at = strstr(at, ".param")) && at < body; offset += bytes) {
    REQUIRE(kernel->parameter_count < FAKE_MAX_ARGUMENTS, NOT_SUPPORTED);
    at = read_variable(at, &bytes, &alignment, &name);
    offset = (offset + alignment - 1) / alignment * alignment;
    kernel->parameters[kernel->parameter_count].offset = offset;
    kernel->parameters[kernel->parameter_count++].bytes = bytes;
  }
  return *body ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

static CUresult read_ptx(const char *text, struct image *out) {
  const char *version = strstr(text, ".version "), *target = strstr(text, ".target sm_");
  if (!version || !target) return CUDA_ERROR_INVALID_IMAGE;
  /* PTX 7 came with CUDA 11, 8 with 12, and 9 with 13. */
  if (strtol(version + strlen(".version "), NULL, 10) + 4 > settings.version / 1000)
    return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  if (strtol(target + strlen(".target sm_"), NULL, 10) > settings.architecture) return CUDA_ERROR_INVALID_PTX;

  for (const char *at = text; (at = strstr(at, ".entry ")); at++) TRY(read_ptx_kernel(at + strlen(".entry "), out));
  for (const char *line = text; line; line = strchr(line + 1, '\n')) {
    if (!starts_with(line, "\n.global ") && !starts_with(line, "\n.visible .global ")) continue;
    size_t bytes, alignment;
    const char *name, *end = read_variable(line, &bytes, &alignment, &name);
    if (bytes) add_symbol(out, name, end - name, false)->bytes = bytes;
  }
  return CUDA_SUCCESS;
}

/* Takes the first entry that loads. */
static CUresult read_fatbin(const char *file, struct image *out) {
  enum { COMPRESSED = 0xf000 };
  const char *entry = file + READ(uint16_t, file + 6), *end = entry + READ(uint64_t, file + 8);
  for (; entry < end; entry += READ(uint32_t, entry + 4) + READ(uint64_t, entry + 8)) {
    REQUIRE(!(READ(uint64_t, entry + 40) & COMPRESSED), NOT_SUPPORTED);
    if (image_read(entry + READ(uint32_t, entry + 4), out) == CUDA_SUCCESS) return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NO_BINARY_FOR_GPU;
}

static CUresult read_linked(const char *at, struct image *out) {
  for (; *at; at += sizeof(struct linked_input) + READ(struct linked_input, at).bytes)
    TRY(image_read(at + sizeof(struct linked_input), out));
  return CUDA_SUCCESS;
}

CUresult image_read(const void *bytes, struct image *out) {
  REQUIRE(bytes, INVALID_VALUE);
  if (starts_with(bytes, "\x50\xed\x55\xba")) return read_fatbin(bytes, out);
  if (starts_with(bytes, LINKED_MARK)) return read_linked(bytes, out);
  return starts_with(bytes, "\177ELF") ? read_cubin(bytes, out) : read_ptx(bytes, out);
}
