#include "model.h"

#include "safetensors.h"

#include <stdio.h>
#include <stdlib.h>

static const char source[] = {
#include "gpt2.cl.inc"
};

enum {
  HEAD_WIDTH = 64, /* in every size of GPT-2 */
  BLOCK = 256,
  EXPAND_ROWS = 16, /* how many rows of its matrix one block of that kernel takes */
  ADD_ROWS = 4,
  SCORE_ROWS = 32,
  MAX_SIZE = 1 << 20, /* along any axis */
};

static int score_blocks(const struct model *model) { return (model->token_count + SCORE_ROWS - 1) / SCORE_ROWS; }

/* ---- A step ---- */

static void expand(const struct model *model, kiln_stream stream, kiln_buffer to, int first, int rows,
                   bool applies_gelu, struct norm norm, struct linear linear) {
  KILN_MUST(KILN_LAUNCH(stream, model->expand, kiln_blocks(rows / EXPAND_ROWS, BLOCK), to, first, applies_gelu,
                        model->state, norm.gain, norm.shift, linear.weights, linear.bias));
}

static void add(const struct model *model, kiln_stream stream, kiln_kernel kernel, kiln_buffer x,
                struct linear linear) {
  KILN_MUST(KILN_LAUNCH(stream, kernel, kiln_blocks(model->width / ADD_ROWS, BLOCK), model->state, x, linear.weights,
                        linear.bias));
}

void model_step(const struct model *model, kiln_stream stream, int position) {
  const int width = model->width;
  KILN_MUST(KILN_LAUNCH(stream, model->embed, kiln_threads(width), model->state, model->tokens, model->token_table,
                        model->position_table, position));
  for (const struct layer *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
    expand(model, stream, layer->history, position * 3 * width, 3 * width, false, layer->attention_norm,
           layer->attention_in);
    KILN_MUST(KILN_LAUNCH(stream, model->attend, kiln_blocks(width / HEAD_WIDTH, BLOCK), model->attended,
                          layer->history, position));
    add(model, stream, model->add_attended, model->attended, layer->attention_out);
    expand(model, stream, model->hidden, 0, 4 * width, true, layer->hidden_norm, layer->hidden_in);
    add(model, stream, model->add_hidden, model->hidden, layer->hidden_out);
  }
  KILN_MUST(KILN_LAUNCH(stream, model->score, kiln_blocks(score_blocks(model), BLOCK), model->best_scores,
                        model->best_tokens, model->state, model->last_norm.gain, model->last_norm.shift,
                        model->token_table, model->token_count));
  KILN_MUST(KILN_LAUNCH(stream, model->choose, kiln_blocks(1, BLOCK), model->tokens, position + 1, model->best_scores,
                        model->best_tokens, score_blocks(model)));
}

/* ---- Loading ---- */

struct loader {
  struct safetensors file;
  kiln_context gpu;
  kiln_stream stream;
  kiln_kernel load_vector, load_matrix;
  int width;
};

struct name {
  char text[NAME_BYTES];
};

static struct name name_in_layer(int layer, const char *part) {
  struct name name;
  snprintf(name.text, sizeof name.text, "h.%d.%s", layer, part);
  return name;
}

static const struct tensor *find(const struct loader *loader, const char *part, const char *member) {
  char name[2 * NAME_BYTES];
  snprintf(name, sizeof name, "%s.%s", part, member);
  const struct tensor *tensor = safetensors_find(&loader->file, name);
  if (!tensor) QUIT(EXIT_FAILURE, "%s is no GPT-2: it has no tensor %s", loader->file.path, name);
  if (tensor->type == STORED_OTHER) QUIT(EXIT_FAILURE, "%s: %s isn't F32, F16 or BF16", loader->file.path, name);
  return tensor;
}

/* The tensor goes to the device straight from the mapped file, and is converted there. A vector has one row. */
static kiln_buffer upload(const struct loader *loader, const struct tensor *tensor, uint64_t rows, uint64_t columns) {
  bool fits = tensor->dimensions == 1 ? rows == 1 && tensor->shape[0] == columns
                                      : tensor->shape[0] == rows && tensor->shape[1] == columns;
  if (!fits || tensor->bytes != rows * columns * (tensor->type == STORED_F32 ? 4 : 2))
    QUIT(EXIT_FAILURE, "%s: %s should hold %d by %d numbers", loader->file.path, tensor->name, (int)rows, (int)columns);
  kiln_buffer stored;
  KILN_MUST(kiln_buffer_create(loader->gpu, KILN_BUFFER_DESC(.bytes = tensor->bytes), &stored));
  KILN_MUST(kiln_upload(loader->stream, stored, 0, tensor->data, tensor->bytes));
  return stored;
}

static kiln_buffer load_vector(const struct loader *loader, const struct tensor *tensor, int length) {
  kiln_buffer vector, stored = upload(loader, tensor, 1, length);
  KILN_MUST(KILN_ALLOC(loader->gpu, float, length, &vector));
  KILN_MUST(KILN_LAUNCH(loader->stream, loader->load_vector, kiln_threads(length), vector, stored, (int)tensor->type));
  KILN_MUST(kiln_buffer_destroy(stored)); /* safe at once, though the kernel has yet to run */
  return vector;
}

static kiln_buffer load_matrix(const struct loader *loader, const struct tensor *tensor, int rows, int columns,
                               bool transposes) {
  kiln_buffer matrix,
      stored = transposes ? upload(loader, tensor, columns, rows) : upload(loader, tensor, rows, columns);
  KILN_MUST(KILN_ALLOC(loader->gpu, uint16_t, (uint64_t)rows * columns, &matrix));
  KILN_MUST(KILN_LAUNCH(loader->stream, loader->load_matrix, kiln_blocks_2d(columns / HEAD_WIDTH, rows, HEAD_WIDTH, 1),
                        matrix, stored, (int)tensor->type, transposes));
  KILN_MUST(kiln_buffer_destroy(stored));
  return matrix;
}

static struct norm load_norm(const struct loader *loader, const char *part) {
  return (struct norm){load_vector(loader, find(loader, part, "weight"), loader->width),
                       load_vector(loader, find(loader, part, "bias"), loader->width)};
}

/* GPT-2 stores a row for each input. */
static struct linear load_linear(const struct loader *loader, const char *part, int inputs, int outputs) {
  return (struct linear){load_matrix(loader, find(loader, part, "weight"), outputs, inputs, true),
                         load_vector(loader, find(loader, part, "bias"), outputs)};
}

static struct layer load_layer(const struct loader *loader, int number, int positions) {
  const int width = loader->width;
  struct layer layer = {.attention_norm = load_norm(loader, name_in_layer(number, "ln_1").text),
                        .attention_in =
                            load_linear(loader, name_in_layer(number, "attn.c_attn").text, width, 3 * width),
                        .attention_out = load_linear(loader, name_in_layer(number, "attn.c_proj").text, width, width),
                        .hidden_norm = load_norm(loader, name_in_layer(number, "ln_2").text),
                        .hidden_in = load_linear(loader, name_in_layer(number, "mlp.c_fc").text, width, 4 * width),
                        .hidden_out = load_linear(loader, name_in_layer(number, "mlp.c_proj").text, 4 * width, width)};
  KILN_MUST(KILN_ALLOC(loader->gpu, float, (uint64_t)positions * 3 * width, &layer.history));
  return layer;
}

static int size_of(const struct loader *loader, const char *table, int axis) {
  uint64_t size = find(loader, table, "weight")->shape[axis];
  if (size == 0 || size > MAX_SIZE) QUIT(EXIT_FAILURE, "%s: %s.weight has an odd shape", loader->file.path, table);
  return (int)size;
}

static void read_sizes(struct model *model, struct loader *loader) {
  model->token_count = size_of(loader, "wte", 0);
  model->positions = size_of(loader, "wpe", 0);
  model->width = loader->width = size_of(loader, "wte", 1);
  if (model->width % HEAD_WIDTH)
    QUIT(EXIT_FAILURE, "%s: a width of %d isn't a whole number of heads of %d", loader->file.path, model->width,
         HEAD_WIDTH);
  while (safetensors_find(&loader->file, name_in_layer(model->layer_count, "ln_1.weight").text)) model->layer_count++;
}

static kiln_kernel find_kernel(kiln_module module, const char *name) {
  kiln_kernel kernel;
  KILN_MUST(kiln_kernel_find(module, name, &kernel));
  return kernel;
}

static struct name define(const char *macro, int value) {
  struct name option;
  snprintf(option.text, sizeof option.text, "-D%s=%d", macro, value);
  return option;
}

static void build_kernels(struct model *model, struct loader *loader) {
  const struct name macros[] = {define("WIDTH", model->width),      define("POSITIONS", model->positions),
                                define("HEAD_WIDTH", HEAD_WIDTH),   define("BLOCK", BLOCK),
                                define("EXPAND_ROWS", EXPAND_ROWS), define("ADD_ROWS", ADD_ROWS),
                                define("SCORE_ROWS", SCORE_ROWS)};
  const char *options[sizeof macros / sizeof *macros + 1] = {0};
  for (size_t i = 0; i < sizeof macros / sizeof *macros; i++) options[i] = macros[i].text;
  kiln_module module;
  KILN_MUST(kiln_module_create(model->gpu, KILN_MODULE_DESC(.path = "gpt2.cl", .source = source, .options = options),
                               &module));
  loader->load_vector = find_kernel(module, "load_vector");
  loader->load_matrix = find_kernel(module, "load_matrix");
  model->embed = find_kernel(module, "embed");
  model->expand = find_kernel(module, "expand");
  model->attend = find_kernel(module, "attend");
  model->add_attended = find_kernel(module, "add_attended");
  model->add_hidden = find_kernel(module, "add_hidden");
  model->score = find_kernel(module, "score");
  model->choose = find_kernel(module, "choose");
}

static void allocate_working_memory(struct model *model) {
  KILN_MUST(KILN_ALLOC(model->gpu, int32_t, model->positions, &model->tokens));
  KILN_MUST(KILN_ALLOC(model->gpu, float, model->width, &model->state));
  KILN_MUST(KILN_ALLOC(model->gpu, float, model->width, &model->attended));
  KILN_MUST(KILN_ALLOC(model->gpu, float, 4 * (uint64_t)model->width, &model->hidden));
  KILN_MUST(KILN_ALLOC(model->gpu, float, score_blocks(model), &model->best_scores));
  KILN_MUST(KILN_ALLOC(model->gpu, int32_t, score_blocks(model), &model->best_tokens));
}

struct model model_load(kiln_context gpu, const char *path) {
  struct model model = {.gpu = gpu};
  struct loader loader = {.file = safetensors_open(path), .gpu = gpu, .stream = kiln_context_stream(gpu)};
  read_sizes(&model, &loader);
  build_kernels(&model, &loader);
  model.token_table = load_matrix(&loader, find(&loader, "wte", "weight"), model.token_count, model.width, false);
  model.position_table = load_matrix(&loader, find(&loader, "wpe", "weight"), model.positions, model.width, false);
  model.last_norm = load_norm(&loader, "ln_f");
  model.layers = allocate(model.layer_count, sizeof *model.layers);
  for (int i = 0; i < model.layer_count; i++) model.layers[i] = load_layer(&loader, i, model.positions);
  allocate_working_memory(&model);
  safetensors_close(&loader.file);
  return model;
}

void model_free(struct model *model) { free(model->layers); }
