/* A cubin is an ELF file. Its section ".nv.info.KERNEL" lists that kernel's attributes. */
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/cuda/inspect/inspect.h"
#include "base/bytes.h"

enum { MACHINE_CUDA = 190, SYMBOL_IS_KERNEL = 0x10, SYMBOL_TYPE_CUDA_OBJECT = 13, UNUSED_FLAGS_OF_ABI_8 = 0xe0 };
enum { SECTION_INFO = SHT_LOPROC, SECTION_GLOBAL = SHT_LOPROC + 7, SECTION_LOCAL = SHT_LOPROC + 9 };
enum { SECTION_SHARED = SHT_LOPROC + 10, SECTION_RESERVED_SHARED = SHT_LOPROC + 0x15 };
enum {
  FORMAT_SIZED = 4,
  ATTRIBUTE_REQUIRED_BLOCK = 0x10,
  ATTRIBUTE_PARAMETER = 0x17,
  ATTRIBUTE_LARGE_PARAMETER = 0x45
};

struct elf {
  struct inspection *input;
  Elf64_Ehdr header;
  uint64_t section_count;
  Elf64_Shdr *sections;
  uint32_t *info_of; /* for a section of code, the one that holds its attributes */
};

static bool is_in_file(const Elf64_Shdr *section) {
  Elf64_Word type = section->sh_type;
  return type != SHT_NULL && type != SHT_NOBITS && type != SECTION_GLOBAL && type != SECTION_LOCAL &&
         type != SECTION_SHARED && type != SECTION_RESERVED_SHARED;
}

/* NULL unless `table` is a string table and `offset` lies in it. */
static const char *string_at(const struct elf *elf, uint64_t table, uint64_t offset) {
  if (table >= elf->section_count) return NULL;
  const Elf64_Shdr *section = &elf->sections[table];
  if (section->sh_type != SHT_STRTAB || offset >= section->sh_size) return NULL;
  const char *strings = elf->input->bytes + section->sh_offset;
  return strings[section->sh_size - 1] ? NULL : strings + offset;
}

static kiln_status check_span(const struct elf *elf, const char *what, uint64_t offset, uint64_t length) {
  if (span_fits(offset, length, elf->input->length)) return KILN_OK;
  return FAIL_DAMAGED(elf->input, "it has %zu bytes, but %s takes %" PRIu64 " from byte %" PRIu64, elf->input->length,
                      what, length, offset);
}

static kiln_status read_header(struct elf *elf) {
  struct inspection *input = elf->input;
  Elf64_Ehdr *header = &elf->header;
  KILN_TRY(check_span(elf, "its header", 0, sizeof *header));
  memcpy(header, input->bytes, sizeof *header);
  if (header->e_machine != MACHINE_CUDA || header->e_ident[EI_CLASS] != ELFCLASS64 ||
      header->e_ident[EI_DATA] != ELFDATA2LSB)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "%s is an ELF file but not a 64-bit cubin, or its start is damaged",
                input->name);
  if ((header->e_type != ET_EXEC && header->e_type != ET_REL) || header->e_ehsize != sizeof *header ||
      header->e_shentsize != sizeof(Elf64_Shdr) || (header->e_phnum && header->e_phentsize != sizeof(Elf64_Phdr)) ||
      header->e_shoff < sizeof *header ||
      (header->e_ident[EI_ABIVERSION] == 8 && header->e_flags & UNUSED_FLAGS_OF_ABI_8))
    return FAIL_DAMAGED(input, "%s", "its header makes no sense");
  input->relocatable = header->e_type == ET_REL;
  unsigned architecture = (header->e_ident[EI_ABIVERSION] >= 8 ? header->e_flags >> 8 : header->e_flags) & 0xff;
  snprintf(input->contents->target, sizeof input->contents->target, "sm_%u", architecture);
  return KILN_OK;
}

static kiln_status check_segments(const struct elf *elf) {
  const Elf64_Ehdr *header = &elf->header;
  KILN_TRY(check_span(elf, "its table of segments", header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr)));
  for (size_t i = 0; i < header->e_phnum; i++) {
    Elf64_Phdr segment;
    memcpy(&segment, elf->input->bytes + header->e_phoff + i * sizeof segment, sizeof segment);
    KILN_TRY(check_span(elf, "a segment", segment.p_offset, segment.p_filesz));
  }
  return KILN_OK;
}

static kiln_status read_sections(struct elf *elf, struct arena *scratch) {
  const char *what = "its table of sections";
  uint64_t offset = elf->header.e_shoff;
  Elf64_Shdr first; /* holds the count, if that is too large for the header */
  KILN_TRY(check_span(elf, what, offset, sizeof first));
  memcpy(&first, elf->input->bytes + offset, sizeof first);
  uint64_t count = elf->header.e_shnum ? elf->header.e_shnum : min_u64(max_u64(first.sh_size, 1), UINT32_MAX);
  KILN_TRY(check_span(elf, what, offset, count * sizeof first));

  elf->sections = arena_copy(scratch, elf->input->bytes + offset, count * sizeof first);
  elf->info_of = arena_alloc(scratch, count, sizeof *elf->info_of);
  if (!elf->sections || !elf->info_of) return FAIL_NO_MEMORY();
  elf->section_count = count;
  for (size_t i = 0; i < count; i++)
    if (is_in_file(&elf->sections[i]))
      KILN_TRY(check_span(elf, "a section", elf->sections[i].sh_offset, elf->sections[i].sh_size));
  return KILN_OK;
}

struct attribute {
  unsigned kind;
  const char *data;
  size_t length;
};

/* Moves `*at` past the attribute there. False if there is no whole one. */
static bool next_attribute(const struct elf *elf, const Elf64_Shdr *info, uint64_t *at, struct attribute *out) {
  if (!span_fits(*at, 4, info->sh_size)) return false;
  const char *start = elf->input->bytes + info->sh_offset + *at;
  *out = (struct attribute){(unsigned char)start[1], start + 4, *start == FORMAT_SIZED ? load_number(start + 2, 2) : 0};
  if (*start < 1 || *start > FORMAT_SIZED || !span_fits(*at + 4, out->length, info->sh_size)) return false;
  *at += 4 + out->length;
  return true;
}

static bool attributes_are_sound(const struct elf *elf, const Elf64_Shdr *info) {
  uint64_t at = 0;
  for (struct attribute attribute; next_attribute(elf, info, &at, &attribute);) continue;
  return at == info->sh_size;
}

static bool relocations_are_sound(const struct elf *elf, const Elf64_Shdr *section) {
  size_t entry_bytes = section->sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
  const Elf64_Shdr *symbols = &elf->sections[section->sh_link];
  if (section->sh_entsize != entry_bytes || section->sh_size % entry_bytes || symbols->sh_type != SHT_SYMTAB ||
      section->sh_info >= elf->section_count)
    return false;
  for (uint64_t at = 0; at < section->sh_size; at += entry_bytes) {
    Elf64_Rel entry;
    memcpy(&entry, elf->input->bytes + section->sh_offset + at, sizeof entry);
    if (ELF64_R_SYM(entry.r_info) >= symbols->sh_size / sizeof(Elf64_Sym) ||
        entry.r_offset >= elf->sections[section->sh_info].sh_size)
      return false;
  }
  return true;
}

/* The note that names the tools has five offsets into the strings after them. */
static bool notes_are_sound(const struct elf *elf, const Elf64_Shdr *section) {
  enum { TOOL_NOTE = 2000, TOOL_NOTE_WORDS = 6 };
  const char *start = elf->input->bytes + section->sh_offset;
  for (uint64_t at = 0; at < section->sh_size;) {
    Elf64_Nhdr note;
    if (!span_fits(at, sizeof note, section->sh_size)) return false;
    memcpy(&note, start + at, sizeof note);
    at += sizeof note + round_up(note.n_namesz, 4);
    if (!span_fits(at, note.n_descsz, section->sh_size)) return false;
    for (size_t word = 1; note.n_type == TOOL_NOTE && word < TOOL_NOTE_WORDS && 4 * word + 4 <= note.n_descsz; word++)
      if (load_number(start + at + 4 * word, 4) >= note.n_descsz) return false;
    at += round_up(note.n_descsz, 4);
  }
  return true;
}

static bool section_is_sound(const struct elf *elf, const Elf64_Shdr *section) {
  uint64_t names = elf->header.e_shstrndx == SHN_XINDEX ? elf->sections[0].sh_link : elf->header.e_shstrndx;
  if (!string_at(elf, names, section->sh_name) || section->sh_link >= elf->section_count) return false;
  if (section->sh_addralign & (section->sh_addralign - 1)) return false;
  switch (section->sh_type) {
  case SHT_SYMTAB: return section->sh_entsize == sizeof(Elf64_Sym) && section->sh_size % sizeof(Elf64_Sym) == 0;
  case SHT_NULL: return !section->sh_offset && section->sh_size <= elf->section_count;
  case SHT_PROGBITS:
  case SHT_NOBITS: return section->sh_flags & SHF_EXECINSTR || section->sh_info < elf->section_count;
  case SHT_NOTE: return notes_are_sound(elf, section);
  case SHT_REL:
  case SHT_RELA: return relocations_are_sound(elf, section);
  case SECTION_INFO: return section->sh_info < elf->section_count && attributes_are_sound(elf, section);
  default: return true;
  }
}

static bool is_parameter(const struct attribute *attribute) {
  return (attribute->kind == ATTRIBUTE_PARAMETER || attribute->kind == ATTRIBUTE_LARGE_PARAMETER) &&
         attribute->length == 12;
}

/* False if a parameter is missing or makes no sense. */
static bool read_attributes(const struct elf *elf, const Elf64_Shdr *info, struct signature *kernel) {
  struct attribute attribute;
  for (uint64_t at = 0; next_attribute(elf, info, &at, &attribute);) {
    if (attribute.kind == ATTRIBUTE_REQUIRED_BLOCK && attribute.length == sizeof kernel->required_block)
      for (int axis = 0; axis < 3; axis++)
        kernel->required_block[axis] = max_u64(load_number(attribute.data + 4 * axis, 4), 1);
    if (!is_parameter(&attribute)) continue;
    uint64_t index = load_number(attribute.data + 4, 2), packed = load_number(attribute.data + 8, 4);
    uint64_t bytes = attribute.kind == ATTRIBUTE_PARAMETER ? packed >> 18 : packed & 0xffff;
    if (index >= kernel->parameter_count || kernel->parameters[index].bytes || !bytes) return false;
    kernel->parameters[index] = (kiln_parameter){.kind = KILN_PARAMETER_UNKNOWN, .bytes = bytes};
  }
  return true;
}

static kiln_status read_kernel(const struct elf *elf, const char *name, uint64_t code_section) {
  struct signature kernel = {.name = name, .symbol = name};
  if (code_section == SHN_XINDEX) {
    kernel.traits = TRAIT_UNCHECKED;
    return binary_add_kernel(elf->input->contents, &kernel);
  }
  if (code_section >= elf->section_count || !elf->info_of[code_section])
    return FAIL_DAMAGED(elf->input, "the kernel \"%s\" has no attributes", name);
  const Elf64_Shdr *info = &elf->sections[elf->info_of[code_section]];
  struct attribute attribute;
  for (uint64_t at = 0; next_attribute(elf, info, &at, &attribute);) kernel.parameter_count += is_parameter(&attribute);

  kernel.parameters = calloc(kernel.parameter_count + 1, sizeof *kernel.parameters);
  if (!kernel.parameters) return FAIL_NO_MEMORY();
  kiln_status status = read_attributes(elf, info, &kernel)
                           ? binary_add_kernel(elf->input->contents, &kernel)
                           : FAIL_DAMAGED(elf->input, "the parameters of \"%s\" make no sense", name);
  free(kernel.parameters);
  return status;
}

static bool lies_in_its_section(const struct elf *elf, const Elf64_Sym *symbol) {
  if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE) return true;
  if (symbol->st_shndx >= elf->section_count) return false;
  const Elf64_Shdr *section = &elf->sections[symbol->st_shndx];
  return !is_in_file(section) || span_fits(symbol->st_value, symbol->st_size, section->sh_size);
}

static kiln_status read_symbols(const struct elf *elf, const Elf64_Shdr *table) {
  for (uint64_t at = 0; at < table->sh_size; at += sizeof(Elf64_Sym)) {
    Elf64_Sym symbol;
    memcpy(&symbol, elf->input->bytes + table->sh_offset + at, sizeof symbol);
    const char *name = string_at(elf, table->sh_link, symbol.st_name);
    if (!name || !lies_in_its_section(elf, &symbol))
      return FAIL_DAMAGED(elf->input, "symbol %" PRIu64 " makes no sense", at / sizeof symbol);
    if (symbol.st_shndx == SHN_UNDEF || !*name) continue;
    unsigned type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_FUNC && symbol.st_other & SYMBOL_IS_KERNEL) KILN_TRY(read_kernel(elf, name, symbol.st_shndx));
    if (type == STT_OBJECT || type == SYMBOL_TYPE_CUDA_OBJECT)
      KILN_TRY(binary_add_global(elf->input->contents, name, name));
  }
  return KILN_OK;
}

kiln_status inspect_cubin(struct inspection *input) {
  CLEANUP(arena_free) struct arena scratch = {0};
  struct elf elf = {.input = input};
  KILN_TRY(read_header(&elf));
  KILN_TRY(read_sections(&elf, &scratch));
  KILN_TRY(check_segments(&elf));
  const Elf64_Shdr *symbols = NULL;
  for (size_t i = 0; i < elf.section_count; i++) {
    const Elf64_Shdr *section = &elf.sections[i];
    if (!section_is_sound(&elf, section)) return FAIL_DAMAGED(input, "section %zu makes no sense", i);
    if (section->sh_type == SECTION_INFO && section->sh_info) elf.info_of[section->sh_info] = i;
    if (section->sh_type == SHT_SYMTAB && !symbols) symbols = section;
  }
  return symbols ? read_symbols(&elf, symbols) : FAIL_DAMAGED(input, "%s", "it has no symbols");
}
