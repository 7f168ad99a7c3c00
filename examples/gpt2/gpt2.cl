/* GPT-2, for one token at a time. The host defines WIDTH, POSITIONS, HEAD_WIDTH, BLOCK and the numbers of rows below.
 * Matrices are in half precision, with a row for each output. Everything else is float. */
#include <kiln/block.h>

#define KERNEL kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void
#define HIDDEN_WIDTH (4 * WIDTH)

/* ---- Loading ---- */

enum { STORED_F32, STORED_F16, STORED_BF16 };

float read_stored(global const void *tensor, int type, size_t index) {
  if (type == STORED_F32) return ((global const float *)tensor)[index];
  if (type == STORED_F16) return vload_half(index, (global const half *)tensor);
  return as_float((uint)((global const ushort *)tensor)[index] << 16);
}

kernel void load_vector(global float *to, global const void *from, int type) {
  to[get_global_id(0)] = read_stored(from, type, get_global_id(0));
}

/* The grid is the columns by the rows of `to`. */
kernel void load_matrix(global half *to, global const void *from, int type, int transposes) {
  size_t column = get_global_id(0), row = get_global_id(1), index = row * get_global_size(0) + column;
  vstore_half(read_stored(from, type, transposes ? column * get_global_size(1) + row : index), index, to);
}

/* ---- What threads do together ---- */

float sum_of(float8 parts) { return dot(parts.lo + parts.hi, (float4)1); }

/* A team is so many neighbouring threads, and its first gets the sum. `cells` has a float for each thread. */
float team_sum(float value, int team_size, local float8 *cells) {
  int id = get_local_id(0);
  ((local float *)cells)[id] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  float8 sums = 0;
  if (id % team_size == 0)
    for (int i = 0; i < team_size / 8; i++) sums += cells[id / 8 + i];
  return sum_of(sums);
}

/* Each block normalises the state for itself, which is quicker than waiting for a kernel that does it once. */
void layer_norm(local float *to, global const float *state, global const float *gain, global const float *shift,
                block_scratch scratch) {
  float sum = 0, squares = 0;
  for (int i = get_local_id(0); i < WIDTH; i += BLOCK) {
    sum += state[i];
    squares += state[i] * state[i];
  }
  float mean = block_sum_float(sum, scratch) / WIDTH;
  float scale = rsqrt(block_sum_float(squares, scratch) / WIDTH - mean * mean + 1e-5f);
  for (int i = get_local_id(0); i < WIDTH; i += BLOCK) to[i] = (state[i] - mean) * scale * gain[i] + shift[i];
  barrier(CLK_LOCAL_MEM_FENCE);
}

/* A row of WIDTH weights times `x`, by a team. */
float row_product(global const half *row, local const float8 *x, int team_size, local float8 *cells) {
  float8 sums = 0;
#pragma unroll
  for (int first = 0; first < WIDTH / 8; first += team_size) {
    int i = first + get_local_id(0) % team_size;
    if (i < WIDTH / 8) sums += vloada_half8(i, row) * x[i];
  }
  return team_sum(sum_of(sums), team_size, cells);
}

/* ---- A token's way through the model ---- */

kernel void embed(global float *state, global const int *tokens, global const half *token_table,
                  global const half *position_table, int position) {
  size_t i = get_global_id(0);
  state[i] = vload_half((size_t)tokens[position] * WIDTH + i, token_table) +
             vload_half(position * WIDTH + i, position_table);
}

float gelu(float x) { return 0.5f * x * (1 + tanh(0.7978845608f * (x + 0.044715f * x * x * x))); }

/* to[first...] = weights * layer_norm(state) + bias, with a team for each row. */
KERNEL expand(global float *to, int first, int applies_gelu, global const float *state, global const float *gain,
              global const float *shift, global const half *weights, global const float *bias) {
  local float8 x[WIDTH / 8], cells[BLOCK / 8];
  BLOCK_SCRATCH(scratch);
  const int team_size = BLOCK / EXPAND_ROWS, row = get_global_id(0) / team_size;
  float result = bias[row];
  layer_norm((local float *)x, state, gain, shift, scratch);
  result += row_product(weights + (size_t)row * WIDTH, x, team_size, cells);
  if (get_local_id(0) % team_size == 0) to[first + row] = applies_gelu ? gelu(result) : result;
}

/* One block for each head. For each position so far, `history` has the query, the key and the value. */
KERNEL attend(global float *to, global const float4 *history, int position) {
  enum { HEAD = HEAD_WIDTH / 4, PART = WIDTH / 4, TEAMS = BLOCK / HEAD }; /* in float4s */
  local float scores[POSITIONS], totals[TEAMS];
  local float4 mixes[TEAMS][HEAD];
  BLOCK_SCRATCH(scratch);
  const int id = get_local_id(0), team = id / HEAD, lane = id % HEAD;
  global const float4 *head = history + get_group_id(0) * HEAD;
  global const float4 *query = head + position * 3 * PART, *keys = head + PART, *values = head + 2 * PART;

  float highest = -INFINITY;
  for (int t = id; t <= position; t += BLOCK) {
    float4 products = 0;
#pragma unroll
    for (int i = 0; i < HEAD; i++) products += query[i] * keys[t * 3 * PART + i];
    scores[t] = dot(products, (float4)rsqrt((float)HEAD_WIDTH));
    highest = fmax(highest, scores[t]);
  }
  highest = block_max_float(highest, scratch);
  barrier(CLK_LOCAL_MEM_FENCE); /* each thread now reads the scores of others */

  float4 mix = 0;
  float total = 0;
#pragma unroll 8
  for (int t = team; t <= position; t += TEAMS) {
    float weight = exp(scores[t] - highest);
    mix += weight * values[t * 3 * PART + lane];
    total += weight;
  }
  mixes[team][lane] = mix;
  if (lane == 0) totals[team] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (team != 0) return;
  for (int other = 1; other < TEAMS; other++) {
    mix += mixes[other][lane];
    total += totals[other];
  }
  vstore4(mix / total, get_group_id(0) * HEAD + lane, to);
}

/* state += weights * x + bias, with a team for each row. */
void add_product(global float *state, global const float8 *x, int columns, global const half *weights,
                 global const float *bias, local float8 *cells) {
  const int team_size = BLOCK / ADD_ROWS, row = get_global_id(0) / team_size;
  float before = state[row] + bias[row];
  float8 sums = 0;
#pragma unroll
  for (int first = 0; first < columns / 8; first += team_size) {
    int i = first + get_local_id(0) % team_size;
    if (i < columns / 8) sums += vloada_half8(i, weights + (size_t)row * columns) * x[i];
  }
  float product = team_sum(sum_of(sums), team_size, cells);
  if (get_local_id(0) % team_size == 0) state[row] = before + product;
}

KERNEL add_attended(global float *state, global const float8 *x, global const half *weights, global const float *bias) {
  local float8 cells[BLOCK / 8];
  add_product(state, x, WIDTH, weights, bias, cells);
}

KERNEL add_hidden(global float *state, global const float8 *x, global const half *weights, global const float *bias) {
  local float8 cells[BLOCK / 8];
  add_product(state, x, HIDDEN_WIDTH, weights, bias, cells);
}

/* ---- Choosing the next token ---- */

/* Gives every thread the block's highest score, and the lowest token that has it. */
int best_token(float *score, int token, block_scratch scratch) {
  float own = *score;
  *score = block_max_float(own, scratch);
  return block_min_int(own < *score ? INT_MAX : token, scratch);
}

/* Each block scores SCORE_ROWS tokens, and puts forward its best. */
KERNEL score(global float *best_scores, global int *best_tokens, global const float *state, global const float *gain,
             global const float *shift, global const half *token_table, int token_count) {
  local float8 x[WIDTH / 8], cells[BLOCK / 8];
  BLOCK_SCRATCH(scratch);
  const int team_size = BLOCK / SCORE_ROWS, token = min((int)get_global_id(0) / team_size, token_count - 1);
  layer_norm((local float *)x, state, gain, shift, scratch);
  float product = row_product(token_table + (size_t)token * WIDTH, x, team_size, cells);
  float highest = get_local_id(0) % team_size == 0 ? product : -INFINITY;
  int best = best_token(&highest, token, scratch);
  if (get_local_id(0) != 0) return;
  best_scores[get_group_id(0)] = highest;
  best_tokens[get_group_id(0)] = best;
}

/* One block. A token of the prompt stays, and the rest start as -1. */
KERNEL choose(global int *tokens, int position, global const float *best_scores, global const int *best_tokens,
              int count) {
  BLOCK_SCRATCH(scratch);
  float highest = -INFINITY;
  int token = 0; /* which is also what weights full of NaN give */
#pragma unroll 8
  for (int i = get_local_id(0); i < count; i += BLOCK) {
    int candidate = best_tokens[i];
    if (best_scores[i] > highest) token = candidate;
    highest = fmax(highest, best_scores[i]);
  }
  int best = best_token(&highest, token, scratch);
  if (get_local_id(0) == 0 && tokens[position] < 0) tokens[position] = best;
}
