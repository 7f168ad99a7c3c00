/* words FILE: prints the most frequent words of a UTF-8 text. A word is a run of letters and digits, in any case. */
#include "example.h"

#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

enum { SHOWN = 10 };

static const char source[] = {
#include "words.cl.inc"
};

static kiln_context gpu;
static kiln_stream stream;

/* Lower-case characters, with a 0 in place of all that is no part of a word, and at both ends. */
struct text {
  uint32_t *characters;
  size_t length;
};

/* A character as a word holds it, or 0. */
static uint32_t fold(char32_t character) {
  if (character >= 0x300 && character < 0x370) return character; /* an accent of its own, after its letter */
  bool is_known = character <= WCHAR_MAX;                        /* on Windows, only the first 65,536 are */
  return is_known && iswalnum((wint_t)character) ? towlower((wint_t)character) : 0;
}

/* How many bytes the first character takes, or 0 if they aren't UTF-8 text. Some C libraries decode any bytes, so the
 * character must encode to the same ones again. */
static size_t decode(const char *text, size_t length, char32_t *character) {
  char again[MB_LEN_MAX];
  size_t bytes = mbrtoc32(character, text, length, &(mbstate_t){0});
  if (bytes > length || c32rtomb(again, *character, &(mbstate_t){0}) != bytes) return 0;
  return memcmp(again, text, bytes) == 0 ? bytes : 0;
}

static struct text read_text(const char *path) {
  /* The locale "C" knows only ASCII's letters. Windows has no C.UTF-8, but each of its languages knows them all. */
  if (!setlocale(LC_CTYPE, "C.UTF-8") && !setlocale(LC_CTYPE, "English"))
    QUIT(EXIT_FAILURE, "the locale C.UTF-8 isn't installed");
  struct bytes file = read_file(path);
  if (file.length > UINT32_MAX - 2) QUIT(EXIT_FAILURE, "%s is too large: the limit is 4 GiB", path);
  struct text text = {allocate(file.length + 2, sizeof *text.characters), 1};
  for (size_t at = 0; at < file.length;) {
    char32_t character;
    size_t bytes = decode(file.data + at, file.length - at, &character);
    if (bytes == 0) QUIT(EXIT_FAILURE, "%s isn't UTF-8 text; save it as UTF-8", path);
    text.characters[text.length++] = fold(character);
    at += bytes;
  }
  text.length++;
  free(file.data);
  return text;
}

static void print_word(const uint32_t *word) {
  char bytes[MB_LEN_MAX];
  for (mbstate_t state = {0}; *word; word++) fwrite(bytes, 1, c32rtomb(bytes, *word, &state), stdout);
}

/* The same elements but the first, so that an expression sees each element as x and the next as y. */
static kiln_buffer next_of(kiln_buffer buffer) {
  kiln_buffer_info info = {.struct_size = sizeof info};
  KILN_MUST(kiln_buffer_describe(buffer, &info));
  size_t skipped = kiln_type_bytes(info.type);
  kiln_buffer view;
  KILN_MUST(
      kiln_buffer_view(buffer, skipped, KILN_BUFFER_DESC(.bytes = info.bytes - skipped, .type = info.type), &view));
  return view;
}

static uint32_t element(kiln_buffer buffer, uint64_t index) {
  uint32_t value;
  KILN_MUST(KILN_DOWNLOAD(stream, &value, buffer, index, 1));
  return value;
}

/* Selects among the first `pairs` pairs of neighbours, and gives how many were kept. */
static uint32_t select_pairs(kiln_buffer to, kiln_buffer from, uint64_t pairs, const char *keep, const char *map) {
  kiln_buffer kept;
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, 1, &kept));
  KILN_MUST(
      kiln_select(stream, to, kept, from, pairs, KILN_SELECT_DESC(.keep = keep, .map = map, .with = next_of(from))));
  return element(kept, 0);
}

static kiln_buffer hash_words(kiln_buffer text, kiln_buffer starts, uint32_t words) {
  kiln_module module;
  kiln_kernel kernel;
  kiln_buffer hashes;
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = "words.cl", .source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "hash_words", &kernel));
  KILN_MUST(KILN_ALLOC(gpu, uint64_t, words, &hashes));
  KILN_MUST(KILN_LAUNCH(stream, kernel, kiln_round_up(kiln_threads(words)), hashes, starts, words, text));
  return hashes;
}

/* `starts` holds where each word starts in the text. Gives the number of different words. */
static uint32_t print_most_frequent(const struct text *text, kiln_buffer hashes, kiln_buffer starts, uint32_t words) {
  /* Sorting makes a group of each word's occurrences. A group begins at 0, and wherever the hash changes. */
  kiln_buffer groups, sizes;
  KILN_MUST(kiln_sort(stream, hashes, words, KILN_SORT_DESC(.values = starts)));
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, words + 1, &groups));
  KILN_MUST(kiln_zero(stream, groups));
  uint32_t different = 1 + select_pairs(next_of(groups), hashes, words - 1, "x != y", "i + 1");
  KILN_MUST(KILN_UPLOAD(stream, groups, different, &words, 1));

  KILN_MUST(KILN_ALLOC(gpu, uint32_t, different, &sizes));
  select_pairs(sizes, groups, different, "true", "y - x");
  KILN_MUST(kiln_sort(stream, sizes, different, KILN_SORT_DESC(.flags = KILN_SORT_DESCENDING, .values = groups)));

  for (uint32_t rank = 0; rank < SHOWN && rank < different; rank++) {
    printf("%10" PRIu32 " ", element(sizes, rank));
    print_word(text->characters + element(starts, element(groups, rank)));
    putchar('\n');
  }
  return different;
}

int main(int argc, char **argv) {
  if (argc != 2 || !strcmp(argv[1], "--help")) {
    fputs("Usage: words FILE\n", argc == 2 ? stdout : stderr);
    return argc == 2 ? EXIT_SUCCESS : EXIT_USAGE;
  }
  struct text text = read_text(argv[1]);
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = find_device_or_skip(NULL)->id), &gpu));
  stream = kiln_context_stream(gpu);

  kiln_buffer characters, starts;
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, text.length, &characters));
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, text.length / 2, &starts));
  KILN_MUST(KILN_UPLOAD(stream, characters, 0, text.characters, text.length));
  uint32_t words = select_pairs(starts, characters, text.length - 1, "x == 0 && y != 0", "i + 1");
  uint32_t different = words ? print_most_frequent(&text, hash_words(characters, starts, words), starts, words) : 0;
  printf("%" PRIu32 " words, %" PRIu32 " different\n", words, different);
  free(text.characters);
  return kiln_context_destroy(gpu); /* and with it all the buffers */
}
