/* Greedy decoding with GPT-2. Each token is one graph, recorded again with its position. The device chooses the token
 * too, so the host runs ahead and waits only at the end. */
#include "../example.h"
#include "model.h"
#include "vocabulary.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const char usage[] =
    "Usage: gpt2 [--numbers] MODEL COUNT PROMPT\n"
    "Continues PROMPT by COUNT tokens. MODEL is a GPT-2 in a .safetensors file, with its vocab.json beside it, such "
    "as\n"
    "those of distilbert/distilgpt2 on huggingface.co. With --numbers, the prompt and the result are token numbers,\n"
    "separated by spaces, and no vocabulary is needed.\n"
    "\n"
    "  gpt2 distilgpt2/model.safetensors 30 \"The quickest way to learn C is\"\n";

static int32_t parse_number(const char **text) {
  char *end;
  long long number = strtoll(*text, &end, 10);
  if (end == *text || (*end && !isspace((unsigned char)*end)) || number < 0 || number > INT32_MAX)
    QUIT(EXIT_USAGE, "\"%s\" should be a whole number", *text);
  for (*text = end; isspace((unsigned char)**text);) ++*text;
  return (int32_t)number;
}

static size_t parse_numbers(const char *text, int32_t *tokens) {
  size_t count = 0;
  while (*text) tokens[count++] = parse_number(&text);
  return count;
}

static struct vocabulary vocabulary_beside(const char *model_path) {
  static const char name[] = "vocab.json";
  size_t folder_bytes = strlen(model_path);
  while (folder_bytes > 0 && !strchr("/\\", model_path[folder_bytes - 1])) folder_bytes--;
  char *path = allocate(folder_bytes + sizeof name, 1);
  snprintf(path, folder_bytes + sizeof name, "%.*s%s", (int)folder_bytes, model_path, name);
  struct vocabulary vocabulary = vocabulary_read(path);
  free(path);
  return vocabulary;
}

static void check_prompt(const struct model *model, const int32_t *prompt, size_t length, size_t count) {
  if (length == 0) QUIT(EXIT_USAGE, "the prompt is empty");
  if (length + count > (size_t)model->positions)
    QUIT(EXIT_USAGE, "the prompt's %zu tokens and %zu more don't fit the model's %d positions", length, count,
         model->positions);
  for (size_t i = 0; i < length; i++)
    if (prompt[i] >= model->token_count)
      QUIT(EXIT_USAGE, "the model has %d tokens, so no %d", model->token_count, prompt[i]);
}

static void run_positions(const struct model *model, kiln_graph graph, int first, int end) {
  kiln_stream stream = kiln_context_stream(model->gpu), recorder;
  for (int position = first; position < end; position++) {
    KILN_MUST(kiln_graph_record(graph, &recorder));
    model_step(model, recorder, position);
    KILN_MUST(kiln_graph_finish(graph));
    KILN_MUST(kiln_graph_launch(stream, graph));
  }
  KILN_MUST(kiln_stream_sync(stream));
}

/* Chooses `count` tokens after the prompt, and gives the seconds that those took. */
static double generate(const struct model *model, const int32_t *prompt, int length, int32_t *out, int count) {
  kiln_stream stream = kiln_context_stream(model->gpu);
  kiln_graph graph;
  KILN_MUST(kiln_graph_create(model->gpu, &graph));
  KILN_MUST(KILN_FILL(stream, int32_t, model->tokens, 0, model->positions, -1));
  KILN_MUST(KILN_UPLOAD(stream, model->tokens, 0, prompt, length));
  run_positions(model, graph, 0, length - 1);

  double start = seconds_now();
  run_positions(model, graph, length - 1, length - 1 + count);
  KILN_MUST(KILN_DOWNLOAD(stream, out, model->tokens, length, count));
  return seconds_now() - start;
}

int main(int argc, char **argv) {
  bool uses_numbers = argc > 1 && !strcmp(argv[1], "--numbers");
  if (argc != 4 + uses_numbers) {
    fputs(usage, stderr);
    return EXIT_USAGE;
  }
  const char *path = argv[argc - 3], *count_text = argv[argc - 2], *text = argv[argc - 1];
  int32_t count = parse_number(&count_text), *prompt = allocate(strlen(text), sizeof *prompt);
  struct vocabulary vocabulary = uses_numbers ? (struct vocabulary){0} : vocabulary_beside(path);
  size_t length = uses_numbers ? parse_numbers(text, prompt) : vocabulary_encode(&vocabulary, text, prompt);

  const kiln_device *device = find_device_or_skip(NULL);
  kiln_context gpu;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device->id), &gpu));
  struct model model = model_load(gpu, path);
  check_prompt(&model, prompt, length, count);
  int32_t *chosen = allocate(count, sizeof *chosen);
  double seconds = generate(&model, prompt, (int)length, chosen, count);

  fputs(text, stdout);
  for (int i = 0; i < count; i++) {
    if (uses_numbers) printf(" %d", chosen[i]);
    else vocabulary_print(&vocabulary, chosen[i]);
  }
  putchar('\n');
  fprintf(stderr, "%.1f tokens a second on %s (%s)\n", count / seconds, device->name, device->id);

  KILN_MUST(kiln_context_destroy(gpu));
  model_free(&model);
  vocabulary_free(&vocabulary);
  free(chosen);
  free(prompt);
  return EXIT_SUCCESS;
}
