#include "support.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char project[PATH_MAX], folder[PATH_MAX];
static kiln_context own_context;

void use_cache_folder(const char *cache_folder) {
  assert_ok(kiln_context_destroy(own_context));
  assert_ok(
      kiln_context_create(KILN_CONTEXT_DESC(.device = rig.device->id, .cache_folder = cache_folder), &own_context));
  rig.context = own_context;
  rig.stream = kiln_context_stream(own_context);
}

int folder_open(void **state) {
  rig_open(state);
  snprintf(folder, sizeof folder, "%s/kiln-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  if (!getcwd(project, sizeof project) || !mkdtemp(folder) || chdir(folder) != 0) return -1;
  use_cache_folder("cache");
  return 0;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place) {
  (void)facts, (void)kind, (void)place;
  return remove(path);
}

int folder_close(void **state) {
  assert_ok(kiln_context_destroy(own_context));
  own_context = (kiln_context){0};
  return chdir(project) || nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS) || rig_close(state) ? -1 : 0;
}

struct file read_file(const char *path) {
  struct stat facts;
  assert_int_equal(stat(path, &facts), 0);
  struct file file = {scratch(facts.st_size + 1), facts.st_size};
  FILE *stream = fopen(path, "rb");
  assert_non_null(stream);
  assert_int_equal(fread(file.bytes, 1, file.length, stream), file.length);
  fclose(stream);
  return file;
}

struct file read_project_file(const char *path) {
  char whole[2 * PATH_MAX];
  snprintf(whole, sizeof whole, "%s/%s", project, path);
  return read_file(whole);
}

void write_bytes(const char *path, const void *bytes, size_t length) {
  char parent[PATH_MAX];
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
    mkdir(parent, S_IRWXU);
  }
  FILE *stream = fopen(path, "wb");
  assert_non_null(stream);
  assert_int_equal(fwrite(bytes, 1, length, stream), length);
  assert_int_equal(fclose(stream), 0);
}

void write_text(const char *path, const char *text) { write_bytes(path, text, strlen(text)); }

kiln_module create_module(const kiln_module_desc *desc) {
  kiln_module module;
  assert_ok(kiln_module_create(rig.context, desc, &module));
  return module;
}

kiln_kernel find(kiln_module module, const char *name) {
  kiln_kernel kernel;
  assert_ok(kiln_kernel_find(module, name, &kernel));
  return kernel;
}

kiln_module_info module_info(kiln_module module) {
  kiln_module_info info = {.struct_size = sizeof info};
  assert_ok(kiln_module_describe(module, &info));
  return info;
}

kiln_kernel_info kernel_info(kiln_kernel kernel) {
  kiln_kernel_info info = {.struct_size = sizeof info};
  assert_ok(kiln_kernel_describe(kernel, &info));
  return info;
}

const char *declarations(kiln_kernel kernel) {
  enum { ROOM = 1024 };
  char *text = scratch(ROOM);
  for (const kiln_parameter *const *parameter = kernel_info(kernel).parameters; *parameter; parameter++)
    snprintf(text + strlen(text), ROOM - strlen(text), "%s%s", *text ? ", " : "", (*parameter)->declaration);
  return text;
}

kiln_buffer make_result(void) {
  kiln_buffer buffer;
  assert_ok(KILN_ALLOC(rig.context, int32_t, 1, &buffer));
  assert_ok(kiln_upload(rig.stream, buffer, 0, &(int32_t){-1}, sizeof(int32_t)));
  return buffer;
}

kiln_grid one_block(kiln_kernel kernel) {
  kiln_kernel_info info = kernel_info(kernel);
  const uint32_t *block = info.required_block;
  return block[0] ? kiln_threads_3d(block[0], block[1], block[2]) : kiln_threads(1);
}

const char *device_target(void) {
  enum { ROOM = 32 };
  char *target = scratch(ROOM);
  snprintf(target, ROOM, "sm_%u%u", rig.device->major, rig.device->minor);
  return target;
}

void write_bundle(const char *path, const kiln_module_desc *desc, const char *const *targets) {
  kiln_bundle *bundle;
  assert_ok(kiln_bundle_create(desc, targets, &bundle));
  write_bytes(path, bundle->data, bundle->bytes);
  kiln_bundle_destroy(bundle);
}

const char *expect_files(const char *pattern, size_t count) {
  glob_t found = {0};
  glob(pattern, 0, NULL, &found);
  size_t found_count = found.gl_pathc;
  char *last = scratch(256);
  if (found_count) snprintf(last, 256, "%s", found.gl_pathv[found_count - 1]);
  globfree(&found);
  assert_int_equal(found_count, count);
  return last;
}
