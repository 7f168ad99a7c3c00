/* GPT-2 on a device. */
#ifndef GPT2_MODEL_H
#define GPT2_MODEL_H

#include <kiln/kiln.h>

struct model {
  kiln_context gpu; /* it owns all the handles here */
  int width, layer_count, token_count, positions;

  kiln_buffer token_table, position_table;
  struct norm {
    kiln_buffer gain, shift;
  } last_norm;
  struct layer {
    struct norm attention_norm, hidden_norm;
    struct linear {
      kiln_buffer weights, bias;
    } attention_in, attention_out, hidden_in, hidden_out;
    kiln_buffer history; /* the query, key and value of each position so far */
  } * layers;

  kiln_buffer tokens; /* one for each position, or -1 where the model is to choose */
  kiln_buffer state, attended, hidden, best_scores, best_tokens;
  kiln_kernel embed, expand, attend, add_attended, add_hidden, score, choose;
};

/* Takes weights in float, half or bfloat16. A file that isn't a GPT-2 ends the program with a message. */
struct model model_load(kiln_context gpu, const char *path);
void model_free(struct model *model);

/* Queues, or records, the work that reads the token at `position` and chooses the next. */
void model_step(const struct model *model, kiln_stream stream, int position);

#endif
