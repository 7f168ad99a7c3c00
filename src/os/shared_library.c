#include "os/shared_library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/file.h"
#include "os/linker_cache.h"
#include "os/process.h"

void *shared_library_open(const char *path, const char **problem) {
  void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  *problem = library ? NULL : dlerror();
  return library;
}

any_function shared_library_symbol(void *library, const char *name) {
  union {
    void *object;
    any_function function;
  } address = {dlsym(library, name)};
  return address.function;
}

/* False if it doesn't fit. */
static PRINTF_LIKE(2) bool path_format(struct library_path *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(out->text, sizeof out->text, format, arguments);
  va_end(arguments);
  return length >= 0 && (size_t)length < sizeof out->text;
}

static bool is_for_another_processor(const ElfW(Ehdr) * header) {
  if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return false; /* opening it will say what is wrong */
#if defined(__x86_64__)
  if (header->e_machine != EM_X86_64) return true;
#elif defined(__aarch64__)
  if (header->e_machine != EM_AARCH64) return true;
#endif
  return header->e_ident[EI_CLASS] != ELFCLASS64;
}

static bool is_candidate(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  ElfW(Ehdr) header = {0};
  bool readable = read(file, &header, sizeof header) >= 0;
  close(file);
  return readable && !is_for_another_processor(&header);
}

static bool take_candidate(const char *path, void *out) { return is_candidate(path) && path_format(out, "%s", path); }

static bool find_in_folder(const char *folder, const char *const *names, struct library_path *out) {
  if (folder[0] != '/') return false;
  for (; *names; names++) {
    if (path_format(out, "%s/%s", folder, *names) && is_candidate(out->text)) return true;
  }
  return false;
}

static bool find_in_matches(const char *pattern, const char *const *names, struct library_path *out) {
  if (pattern[0] != '/') return false;
  glob_t folders = {0};
  bool found = false;
  if (glob(pattern, 0, NULL, &folders) == 0) {
    for (size_t i = 0; i < folders.gl_pathc && !found; i++) found = find_in_folder(folders.gl_pathv[i], names, out);
  }
  globfree(&folders);
  return found;
}

/* The folder's own name is no pattern, whatever it holds. */
static bool make_pattern(struct library_path *out, const char *folder, size_t folder_length, const char *below) {
  size_t length = 0;
  if (2 * folder_length + strlen(below) + 2 > sizeof out->text) return false;
  for (size_t i = 0; i < folder_length; i++) {
    if (strchr("*?[\\", folder[i])) out->text[length++] = '\\';
    out->text[length++] = folder[i];
  }
  snprintf(out->text + length, sizeof out->text - length, "%s%s", *below && length ? "/" : "", below);
  return true;
}

bool shared_library_find_in(const char *folders, const char *below, const char *const *names,
                            struct library_path *out) {
  while (folders && *folders) {
    size_t length = strcspn(folders, ":");
    struct library_path pattern;
    if (make_pattern(&pattern, folders, length, below) && find_in_matches(pattern.text, names, out)) return true;
    folders += length + (folders[length] == ':');
  }
  return false;
}

static bool find_in_parent(struct library_path *file, const char *const *names, struct library_path *out) {
  char *slash = strrchr(file->text, '/');
  if (slash) *slash = 0;
  return slash && find_in_folder(file->text, names, out);
}

bool shared_library_find_beside(const char *path, const char *const *names, struct library_path *out) {
  struct library_path file;
  if (path_format(&file, "%s", path) && find_in_parent(&file, names, out)) return true;
  return realpath(path, file.text) && find_in_parent(&file, names, out);
}

static bool make_absolute(const char *path, struct library_path *out) {
  return path[0] == '/' ? path_format(out, "%s", path) : realpath(path, out->text) != NULL;
}

struct loaded_search {
  const char *name;
  struct library_path *out;
};

/* A library opened by its full version, as libcuda.so.1.2 for libcuda.so.1, counts too. */
static int take_if_named(struct dl_phdr_info *library, size_t info_bytes, void *context) {
  (void)info_bytes;
  const struct loaded_search *search = context;
  const char *slash = strrchr(library->dlpi_name, '/');
  const char *file = slash ? slash + 1 : library->dlpi_name;
  size_t length = strlen(search->name);
  if (strncmp(file, search->name, length) != 0 || (file[length] && file[length] != '.')) return false;
  return make_absolute(library->dlpi_name, search->out);
}

static bool find_loaded(const char *const *names, struct library_path *out) {
  for (; *names; names++) {
    if (dl_iterate_phdr(take_if_named, &(struct loaded_search){*names, out})) return true;
  }
  return false;
}

#ifdef __GLIBC__
static bool is_system_folder(const char *folder) {
  return strncmp(folder, "/lib", strlen("/lib")) == 0 || strncmp(folder, "/usr/lib", strlen("/usr/lib")) == 0;
}

/* glibc lists the program's run path and then the system's folders; its cache belongs between the two. */
static bool find_installed(const char *const *names, struct library_path *out) {
  void *program = dlopen(NULL, RTLD_LAZY);
  Dl_serinfo size;
  Dl_serinfo *list = program && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
  if (list) *list = size;
  size_t count = list && dlinfo(program, RTLD_DI_SERINFO, list) == 0 ? list->dls_cnt : 0;
  const Dl_serpath *folders = list ? list->dls_serpath : NULL;

  size_t first_system = count;
  while (first_system > 0 && is_system_folder(folders[first_system - 1].dls_name)) first_system--;
  bool found = false;
  for (size_t i = 0; i < first_system && !found; i++) found = find_in_folder(folders[i].dls_name, names, out);
  found = found || linker_cache_find("/etc/ld.so.cache", names, take_candidate, out);
  for (size_t i = first_system; i < count && !found; i++) found = find_in_folder(folders[i].dls_name, names, out);
  free(list);
  return found;
}
#else
static bool find_installed(const char *const *names, struct library_path *out) {
  return linker_cache_find("/etc/ld.so.cache", names, take_candidate, out) ||
         shared_library_find_in("/lib:/usr/local/lib:/usr/lib", "", names, out);
}
#endif

/* dlopen would do this for a bare name, but it reads an empty entry of LD_LIBRARY_PATH as the working directory, and
 * can't say which file it would load without loading it. */
bool shared_library_find(const char *const *names, struct library_path *out) {
  return find_loaded(names, out) || shared_library_find_in(process_variable("LD_LIBRARY_PATH"), "", names, out) ||
         find_installed(names, out);
}

bool shared_library_find_named(const char *path_or_name, struct library_path *out) {
  if (!strchr(path_or_name, '/')) return shared_library_find((const char *const[]){path_or_name, NULL}, out);
  return file_exists(path_or_name) && make_absolute(path_or_name, out);
}

bool shared_library_find_provider(const char *symbol, struct library_path *out) {
  void *address = dlsym(RTLD_DEFAULT, symbol);
  Dl_info provider;
  if (!address || !dladdr(address, &provider) || !strstr(provider.dli_fname, ".so")) return false;
  return make_absolute(provider.dli_fname, out);
}
