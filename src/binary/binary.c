#include "binary/binary.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static kiln_status keep(struct image *image, const char **string) {
  *string = arena_strdup(&image->arena, *string ? *string : "");
  return *string ? KILN_OK : FAIL_NO_MEMORY();
}

kiln_status image_add_kernel(struct image *image, const struct signature *kernel) {
  struct signature copy = *kernel;
  KILN_TRY(keep(image, &copy.name));
  KILN_TRY(keep(image, &copy.symbol));
  copy.parameters = arena_copy(&image->arena, copy.parameters, copy.parameter_count * sizeof *copy.parameters);
  if (!copy.parameters) return FAIL_NO_MEMORY();
  for (uint32_t i = 0; i < copy.parameter_count; i++) {
    copy.parameters[i].struct_size = sizeof *copy.parameters;
    KILN_TRY(keep(image, &copy.parameters[i].name));
    KILN_TRY(keep(image, &copy.parameters[i].declaration));
  }
  return ARRAY_PUSH(image->kernels, copy);
}

kiln_status image_add_global(struct image *image, const char *name, const char *symbol) {
  KILN_TRY(keep(image, &name));
  KILN_TRY(keep(image, &symbol));
  return ARRAY_PUSH(image->globals, (struct global){name, symbol});
}

kiln_status image_add_contents(struct image *image, const struct image *other) {
  for (size_t i = 0; i < other->kernels.count; i++) KILN_TRY(image_add_kernel(image, &other->kernels.items[i]));
  for (size_t i = 0; i < other->globals.count; i++)
    KILN_TRY(image_add_global(image, other->globals.items[i].name, other->globals.items[i].symbol));
  text_append(&image->log, other->log.data, other->log.length);
  return text_status(&image->log);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const struct signature *)a)->name, ((const struct signature *)b)->name);
}

static int compare_kernels(const void *a, const void *b) {
  int order = compare_names(a, b);
  return order ? order : strcmp(((const struct signature *)a)->symbol, ((const struct signature *)b)->symbol);
}

void image_sort(struct image *image) {
  if (!image->kernels.count) return;
  struct signature *kernels = image->kernels.items;
  qsort(kernels, image->kernels.count, sizeof *kernels, compare_kernels);
  size_t kept = 1;
  for (size_t i = 1; i < image->kernels.count; i++)
    if (compare_kernels(&kernels[kept - 1], &kernels[i])) kernels[kept++] = kernels[i];
  image->kernels.count = kept;
}

struct signature *image_find(const struct image *image, const char *name) {
  if (!image->kernels.count) return NULL;
  struct signature wanted = {.name = name};
  return bsearch(&wanted, image->kernels.items, image->kernels.count, sizeof wanted, compare_names);
}

void image_free(struct image *image) {
  text_free(&image->binary);
  text_free(&image->log);
  free(image->kernels.items);
  free(image->globals.items);
  arena_free(&image->arena);
  *image = (struct image){0};
}

void images_free(struct images *images) {
  for (size_t i = 0; i < images->all.count; i++) image_free(&images->all.items[i]);
  free(images->all.items);
  *images = (struct images){0};
}
