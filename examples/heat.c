/* mpiexec -n RANKS heat [PICTURE.ppm]: heat spreads over a plate. Each rank has a strip of it on a device of its own,
 * and trades edge rows with its neighbours after every step. */
#include "example.h"

#include <math.h>
#include <mpi.h>
#include <stdbool.h>

enum { SIZE = 256, WIDTH = SIZE + 2, STEPS = 200 }; /* the plate has a cold rim, one cell wide */

static const char source[] = {
#include "heat.cl.inc"
};

static int rank, ranks;
static float plate[WIDTH][WIDTH], strip[WIDTH][WIDTH], on_cpu[2][WIDTH][WIDTH];

/* A hot ring around a hot cross. */
static void heat_up(float cells[WIDTH][WIDTH]) {
  for (int y = 1; y <= SIZE; y++) {
    for (int x = 1; x <= SIZE; x++) {
      float dx = (float)x / WIDTH - 0.5f, dy = (float)y / WIDTH - 0.5f, radius = hypotf(dx, dy);
      cells[y][x] = fabsf(radius - 0.38f) < 0.04f || (radius < 0.24f && fabsf(fabsf(dx) - fabsf(dy)) < 0.04f);
    }
  }
}

/* The ranks on one machine take its devices of the best kind in turn. */
static const kiln_device *own_device(void) {
  MPI_Comm machine;
  int place;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place);
  MPI_Comm_free(&machine);
  const kiln_device *best = find_device_or_skip(NULL);
  size_t count = kiln_platform_device_count(best->platform, best->kind), first = 0;
  while (kiln_platform_device_at(best->platform, best->kind, first) != best) first++;
  return kiln_platform_device_at(best->platform, best->kind, (first + place) % count);
}

/* Sends one row of the strip to the rank `to`, and replaces another with what the rank `from` sends. */
static void pass_row(kiln_stream stream, kiln_buffer cells, int sent_row, int to, int halo_row, int from) {
  float sent[WIDTH] = {0}, received[WIDTH];
  bool sends = to >= 0 && to < ranks, receives = from >= 0 && from < ranks;
  if (sends) KILN_MUST(KILN_DOWNLOAD(stream, sent, cells, sent_row * WIDTH, WIDTH));
  MPI_Sendrecv(sent, WIDTH, MPI_FLOAT, sends ? to : MPI_PROC_NULL, 0, received, WIDTH, MPI_FLOAT,
               receives ? from : MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (receives) KILN_MUST(KILN_UPLOAD(stream, cells, halo_row * WIDTH, received, WIDTH));
}

/* Advances `rows` rows of the plate from `first_row` on, and leaves them in the same rows of `strip`. */
static void diffuse_on_device(const kiln_device *device, int first_row, int rows) {
  kiln_context gpu;
  kiln_module module;
  kiln_kernel diffuse;
  kiln_buffer cells[2];
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device->id), &gpu));
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = "heat.cl", .source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "diffuse", &diffuse));
  kiln_stream stream = kiln_context_stream(gpu);
  for (int i = 0; i < 2; i++) {
    KILN_MUST(KILN_ALLOC(gpu, float, (rows + 2) * WIDTH, &cells[i]));
    KILN_MUST(KILN_UPLOAD(stream, cells[i], 0, plate[first_row - 1], (rows + 2) * WIDTH));
  }

  for (int step = 0; step < STEPS; step++) {
    kiln_buffer now = cells[step % 2], next = cells[(step + 1) % 2];
    KILN_MUST(KILN_LAUNCH(stream, diffuse, kiln_threads_2d(SIZE, rows), next, now, WIDTH));
    pass_row(stream, next, 1, rank - 1, rows + 1, rank + 1);
    pass_row(stream, next, rows, rank + 1, 0, rank - 1);
  }
  KILN_MUST(KILN_DOWNLOAD(stream, strip[first_row], cells[STEPS % 2], WIDTH, rows * WIDTH));
  KILN_MUST(kiln_context_destroy(gpu));
}

static void check_on_cpu(void) {
  heat_up(on_cpu[0]);
  for (int step = 0; step < STEPS; step++) {
    float(*now)[WIDTH] = on_cpu[step % 2], (*next)[WIDTH] = on_cpu[(step + 1) % 2];
    for (int y = 1; y <= SIZE; y++)
      for (int x = 1; x <= SIZE; x++)
        next[y][x] = 0.2f * (now[y][x] + now[y][x - 1] + now[y][x + 1] + now[y - 1][x] + now[y + 1][x]);
  }
  for (int y = 1; y <= SIZE; y++)
    for (int x = 1; x <= SIZE; x++)
      if (!(fabsf(plate[y][x] - on_cpu[STEPS % 2][y][x]) < 1e-5f))
        QUIT(EXIT_FAILURE, "cell %d, %d differs from the CPU's", x, y);
}

/* From black through red and yellow to white. */
static void write_picture(const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file) QUIT(EXIT_FAILURE, "can't write %s: %s", path, strerror(errno));
  fprintf(file, "P6\n%d %d\n255\n", SIZE, SIZE);
  for (int y = 1; y <= SIZE; y++)
    for (int x = 1; x <= SIZE; x++)
      for (int colour = 0; colour < 3; colour++)
        fputc((int)(255 * fminf(fmaxf(3.6f * plate[y][x] - colour, 0), 1)), file);
  if (ferror(file) || fclose(file) != 0) QUIT(EXIT_FAILURE, "can't write %s: %s", path, strerror(errno));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc > 2 || (argc == 2 && argv[1][0] == '-') || ranks > SIZE)
    QUIT(EXIT_USAGE, "usage: mpiexec -n RANKS heat [PICTURE.ppm], with at most %d ranks", SIZE);
  const char *path = argc == 2 ? argv[1] : "heat.ppm";

  const kiln_device *device = own_device();
  int first_row = 1 + SIZE * rank / ranks, end_row = 1 + SIZE * (rank + 1) / ranks;
  printf("rank %d: rows %d to %d on %s (%s)\n", rank, first_row, end_row - 1, device->name, device->id);
  heat_up(plate);
  diffuse_on_device(device, first_row, end_row - first_row);

  /* Each rank's `strip` is zero outside its own rows, so their sum is the whole plate. */
  MPI_Reduce(strip, plate, WIDTH * WIDTH, MPI_FLOAT, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  if (rank != 0) return EXIT_SUCCESS;
  check_on_cpu();
  write_picture(path);
  printf("wrote %s after %d steps; the CPU agrees\n", path, STEPS);
  return EXIT_SUCCESS;
}
