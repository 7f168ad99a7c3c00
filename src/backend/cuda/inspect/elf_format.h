/* The parts of 64-bit ELF that cubins use. */
#ifndef KILN_BACKEND_CUDA_INSPECT_ELF_FORMAT_H
#define KILN_BACKEND_CUDA_INSPECT_ELF_FORMAT_H

#include <stdint.h>

struct elf_header {
  uint8_t magic[4], word_size, byte_order, format_version, abi, abi_version, padding[7];
  uint16_t type, machine;
  uint32_t version;
  uint64_t entry, segments_at, sections_at;
  uint32_t flags;
  uint16_t header_bytes, segment_bytes, segment_count, section_bytes, section_count, names_section;
};
enum { ELF_64_BITS = 2, ELF_LITTLE_ENDIAN = 1, ELF_RELOCATABLE = 1, ELF_EXECUTABLE = 2, ELF_MACHINE_CUDA = 190 };

struct elf_segment {
  uint32_t type, flags;
  uint64_t offset, address, physical_address, file_bytes, memory_bytes, alignment;
};

struct elf_section {
  uint32_t name, type;
  uint64_t flags, address, offset, bytes;
  uint32_t link, info; /* most often the numbers of other sections */
  uint64_t alignment, entry_bytes;
};
enum {
  SECTION_UNUSED = 0,
  SECTION_DATA = 1,
  SECTION_SYMBOLS = 2,
  SECTION_STRINGS = 3,
  SECTION_RELOCATIONS_WITH_ADDENDS = 4,
  SECTION_NOTES = 7,
  SECTION_ZEROS = 8,
  SECTION_RELOCATIONS = 9,
  /* The rest are CUDA's own. */
  SECTION_INFO = 0x70000000,
  SECTION_GLOBAL = 0x70000007,
  SECTION_LOCAL = 0x70000009,
  SECTION_SHARED = 0x7000000a,
  SECTION_RESERVED_SHARED = 0x70000015,
};
enum { SECTION_IS_CODE = 4 }; /* a flag */

/* Numbers that stand for no section. The last says that the real number is too large, and is kept elsewhere. */
enum { INDEX_UNDEFINED = 0, INDEX_FIRST_RESERVED = 0xff00, INDEX_ELSEWHERE = 0xffff };

struct elf_symbol {
  uint32_t name;
  uint8_t binding_and_type, flags;
  uint16_t section;
  uint64_t offset, bytes;
};
enum { SYMBOL_TYPE_MASK = 0xf, SYMBOL_OBJECT = 1, SYMBOL_FUNCTION = 2, SYMBOL_CUDA_OBJECT = 13 };
enum { SYMBOL_IS_KERNEL = 0x10 }; /* a flag */

/* An addend of 8 bytes may follow. */
struct elf_relocation {
  uint64_t offset;
  uint32_t type, symbol;
};

/* Its name and its content follow, each padded to 4 bytes. */
struct elf_note {
  uint32_t name_bytes, content_bytes, type;
};

#endif
