/* Builds and launches kernels for run.py, so that a crash costs one case. Usage: conformance_worker [DEVICE]
 *
 * It first prints the device's back end and extensions on one line. Then it obeys one command on each line of its
 * input, with data in hexadecimal: option TEXT                              adds to the next build build PATH answers
 * "ok" value DATA, buffer DATA, null BYTES      each adds an argument to the next launch, as do sampler FLAGS, image
 * WIDTH HEIGHT CHANNELS PIXEL DATA launch KERNEL DIMENSIONS THREADS BLOCK OFFSET     with three numbers for each of the
 * last three; answers "ok", and then the DATA of each buffer and image A build or a launch that fails answers with the
 * status and the message. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <kiln/kiln.h>

enum { MOST_ITEMS = 256, COMMAND_SECONDS = 180 };

struct operand {
  enum { VALUE, BUFFER, NOTHING, SAMPLER, IMAGE } kind;
  uint32_t sampler;
  unsigned char *data;
  size_t bytes;
  kiln_image_desc shape;
  kiln_buffer buffer;
  kiln_image image;
};

static FILE *answers;
static kiln_context context;
static kiln_module module;
static char *options[MOST_ITEMS + 1];
static struct operand operands[MOST_ITEMS];
static size_t option_count, operand_count;

static uint64_t read_number(char **text) { return strtoull(*text, text, 10); }

static void read_data(const char *hex, struct operand *operand) {
  hex += strspn(hex, " ");
  operand->bytes = strlen(hex) / 2;
  if (!(operand->data = malloc(operand->bytes + 1))) abort();
  for (size_t i = 0; i < operand->bytes; i++)
    operand->data[i] = strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
}

static void add_operand(const char *command, char *rest) {
  struct operand *operand = &operands[operand_count++];
  if (strcmp(command, "null") == 0) {
    *operand = (struct operand){NOTHING, .bytes = read_number(&rest)};
  } else if (strcmp(command, "sampler") == 0) {
    *operand = (struct operand){SAMPLER, .sampler = read_number(&rest)};
  } else if (strcmp(command, "image") == 0) {
    *operand = (struct operand){IMAGE, .shape = *KILN_IMAGE_DESC(.kind = KILN_IMAGE_2D)};
    operand->shape.width = read_number(&rest);
    operand->shape.height = read_number(&rest);
    operand->shape.channels = read_number(&rest);
    operand->shape.pixel = read_number(&rest);
    read_data(rest, operand);
  } else {
    *operand = (struct operand){.kind = strcmp(command, "value") == 0 ? VALUE : BUFFER};
    read_data(rest, operand);
  }
}

static kiln_status make_argument(struct operand *operand, bool is_shared, kiln_arg *out) {
  kiln_stream stream = kiln_context_stream(context);
  switch (operand->kind) {
  case VALUE: *out = kiln_arg_bytes(operand->data, operand->bytes); break;
  case NOTHING: *out = is_shared ? kiln_arg_shared(operand->bytes) : kiln_arg_null(); break;
  case SAMPLER: *out = kiln_arg_sampler(operand->sampler); break;
  case BUFFER:
    KILN_TRY(kiln_buffer_create(context, KILN_BUFFER_DESC(.bytes = operand->bytes), &operand->buffer));
    *out = kiln_arg_buffer(operand->buffer);
    return kiln_upload(stream, operand->buffer, 0, operand->data, operand->bytes);
  case IMAGE:
    KILN_TRY(kiln_image_create(context, &operand->shape, &operand->image));
    *out = kiln_arg_image(operand->image);
    return kiln_image_upload(stream, operand->image, NULL, operand->data, (kiln_layout){0});
  }
  return KILN_OK;
}

static kiln_status launch(char *rest) {
  const char *name = strsep(&rest, " ");
  kiln_launch_desc desc = {.struct_size = sizeof desc};
  kiln_grid grid = {.dimensions = read_number(&rest)};
  for (int axis = 0; axis < 3; axis++) grid.threads[axis] = read_number(&rest);
  for (int axis = 0; axis < 3; axis++) grid.block[axis] = read_number(&rest);
  for (int axis = 0; axis < 3; axis++) desc.offset[axis] = read_number(&rest);

  kiln_kernel kernel;
  kiln_kernel_info info = {.struct_size = sizeof info};
  KILN_TRY(kiln_kernel_find(module, name, &kernel));
  KILN_TRY(kiln_kernel_describe(kernel, &info));
  static kiln_arg arguments[MOST_ITEMS];
  for (size_t i = 0; i < operand_count; i++) {
    bool is_shared = i < info.parameter_count && info.parameters[i]->kind == KILN_PARAMETER_SHARED;
    KILN_TRY(make_argument(&operands[i], is_shared, &arguments[i]));
  }
  kiln_stream stream = kiln_context_stream(context);
  KILN_TRY(kiln_launch_with(stream, kernel, &desc, grid, arguments, operand_count));

  for (struct operand *each = operands; each < operands + operand_count; each++) {
    if (each->kind == BUFFER) KILN_TRY(kiln_download(stream, each->data, each->buffer, 0, each->bytes));
    if (each->kind == IMAGE) KILN_TRY(kiln_image_download(stream, each->data, (kiln_layout){0}, each->image, NULL));
  }
  return kiln_stream_sync(stream);
}

static void answer(kiln_status status) {
  if (status == KILN_OK) {
    fputs("ok", answers);
    for (const struct operand *each = operands; each < operands + operand_count; each++) {
      if (each->kind != BUFFER && each->kind != IMAGE) continue;
      fputc(' ', answers);
      for (size_t i = 0; i < each->bytes; i++) fprintf(answers, "%02x", each->data[i]);
    }
  } else {
    fprintf(answers, "%s: ", kiln_status_name(status));
    for (const char *at = kiln_error_message(); *at; at++) fputc(*at == '\n' ? ' ' : *at, answers);
  }
  fputc('\n', answers);
  fflush(answers);
}

static void forget_operands(void) {
  while (operand_count) {
    struct operand *operand = &operands[--operand_count];
    kiln_buffer_destroy(operand->buffer);
    kiln_image_destroy(operand->image);
    free(operand->data);
  }
}

static void build(const char *path) {
  kiln_module_destroy(module);
  module = (kiln_module){0};
  answer(kiln_module_create(context,
                            KILN_MODULE_DESC(.path = path, .language = KILN_LANGUAGE_OPENCL_C,
                                             .options = (const char *const *)options, .flags = KILN_MODULE_NO_CACHE),
                            &module));
  while (option_count) {
    free(options[--option_count]);
    options[option_count] = NULL;
  }
}

int main(int argc, char **argv) {
  /* What kernels and drivers print must not get among the answers. */
  if (!(answers = fdopen(dup(STDOUT_FILENO), "w")) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) return EXIT_FAILURE;
  kiln_status status = kiln_context_create(KILN_CONTEXT_DESC(.device = argc > 1 ? argv[1] : NULL), &context);
  if (status != KILN_OK) {
    answer(status);
    return EXIT_FAILURE;
  }
  const kiln_device *device = kiln_context_device(context);
  fprintf(answers, "ok %s%s", device->platform->backend, device->features & KILN_FEATURE_IMAGES ? " images" : "");
  for (const char *const *name = device->extensions; *name; name++) fprintf(answers, " %s", *name);
  fputc('\n', answers);
  fflush(answers);

  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, stdin) > 0 && option_count < MOST_ITEMS && operand_count < MOST_ITEMS;) {
    line[strcspn(line, "\n")] = '\0';
    char *rest = line, *command = strsep(&rest, " ");
    if (!rest) break;
    alarm(COMMAND_SECONDS);
    if (strcmp(command, "option") == 0) {
      options[option_count++] = strdup(rest);
    } else if (strcmp(command, "build") == 0) {
      build(rest);
    } else if (strcmp(command, "launch") == 0) {
      answer(launch(rest));
      forget_operands();
    } else {
      add_operand(command, rest);
    }
    alarm(0);
  }
  free(line);
  kiln_context_destroy(context);
  return EXIT_SUCCESS;
}
