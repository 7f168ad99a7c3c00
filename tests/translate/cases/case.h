/* A case is a kernel that notes values, each with its line. They must be those in its .expected file.
 * It runs on 8 x 2 x 2 work-items in groups of 4 x 2 x 1, and in[i] is i, which the compilers can't know. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define WORDS_PER_ITEM 512
#define ITEM ((int)((get_global_id(2) * 2 + get_global_id(1)) * 8 + get_global_id(0)))

#define CASE(...) kernel void run(global long *notes, global const int *in, ##__VA_ARGS__)
#define BEGIN() notes += ITEM * WORDS_PER_ITEM

#define NOTE(...) (notes[0] = __LINE__, notes[1] = (long)(__VA_ARGS__), notes += 2)
#define NOTE2(...) (NOTE((__VA_ARGS__).x), NOTE((__VA_ARGS__).y))
#define NOTE4(...) (NOTE2((__VA_ARGS__).lo), NOTE2((__VA_ARGS__).hi))

/* What the specification settles is checked by itself, since the expected values come from another compiler. */
#define EXPECT(...) (notes[0] = -__LINE__, notes[1] = (__VA_ARGS__) ? 1 : 0, notes += 2)
