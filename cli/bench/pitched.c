/* Transfers of a picture whose rows have gaps between them, beside Kiln's own of as many bytes in one piece. */
#include "bench.h"
#include "timing.h"

#include <string.h>

/* 6000 pixels of float4, on the host as part of a picture 6400 wide, and on the device in rows aligned to 512 bytes. */
enum { ROW_BYTES = 96000, HOST_PITCH = 102400, DEVICE_PITCH = 96256, MOST_ROWS = 4000 };
enum shape { PITCHED, FLAT, SHAPES };
static const double ROW_SECONDS = 0.3;

struct picture {
  const struct bench *bench;
  kiln_buffer buffer;
  uint32_t *host;
  uint64_t rows;
  bool is_upload;
};

static kiln_status transfer(const struct picture *picture, enum shape shape) {
  kiln_stream stream = picture->bench->stream;
  kiln_layout host = {.row_pitch = shape == PITCHED ? HOST_PITCH : ROW_BYTES};
  kiln_layout device = {.row_pitch = shape == PITCHED ? DEVICE_PITCH : ROW_BYTES};
  if (!picture->is_upload)
    return kiln_download_2d(stream, picture->host, host, picture->buffer, device, ROW_BYTES, picture->rows);
  KILN_TRY(kiln_upload_2d(stream, picture->buffer, device, picture->host, host, ROW_BYTES, picture->rows));
  return kiln_stream_sync(stream);
}

static int transfer_turn(const struct contestant *contestant, struct timing *timing) {
  double start = now();
  TRY_KILN(transfer(contestant->work, contestant->variant));
  timing->seconds = now() - start;
  return EXIT_SUCCESS;
}

static int check_round_trip(struct picture *picture) {
  const uint64_t pitch = HOST_PITCH / sizeof *picture->host, width = ROW_BYTES / sizeof *picture->host;
  pattern_fill(picture->host, picture->rows * pitch, 0);
  picture->is_upload = true;
  TRY_KILN(transfer(picture, PITCHED));
  memset(picture->host, 0, picture->rows * HOST_PITCH);
  picture->is_upload = false;
  TRY_KILN(transfer(picture, PITCHED));
  uint32_t difference = 0;
  for (uint64_t row = 0; row < picture->rows; row++)
    for (uint64_t i = 0; i < pitch; i++)
      difference |= picture->host[row * pitch + i] ^ (i < width ? pattern_at(row * pitch + i, 0) : 0);
  return difference ? failure("a pitched transfer came back changed") : EXIT_SUCCESS;
}

static int measure_row(struct bench *bench, struct picture *picture, struct row *row, bool is_upload) {
  if (!row) return EXIT_SUCCESS;
  progress_show(bench, row);
  picture->is_upload = is_upload;
  struct contestant shapes[SHAPES] = {{.turn = transfer_turn, .work = picture, .variant = PITCHED},
                                      {.turn = transfer_turn, .work = picture, .variant = FLAT}};
  TRY(compete(bench, shapes, SHAPES, ROW_SECONDS));
  row_set(row, shapes[PITCHED].median.seconds, shapes[FLAT].median.seconds, "Kiln's flat transfer");
  return EXIT_SUCCESS;
}

static int measure(struct bench *bench, struct picture *picture, struct row *upload, struct row *download) {
  TRY_KILN(
      kiln_buffer_create(bench->context, KILN_BUFFER_DESC(.bytes = picture->rows * DEVICE_PITCH), &picture->buffer));
  TRY(check_round_trip(picture));
  TRY(measure_row(bench, picture, upload, true));
  return measure_row(bench, picture, download, false);
}

int bench_pitched(struct bench *bench) {
  struct row *upload = bench_row(bench, "pitched", "upload"), *download = bench_row(bench, "pitched", "download");
  if (!upload && !download) return EXIT_SUCCESS;
  uint64_t rows_that_fit = largest_bytes(bench->device) / HOST_PITCH / (is_gpu(bench->device) ? 1 : 8);
  struct picture picture = {.bench = bench, .rows = rows_that_fit < MOST_ROWS ? rows_that_fit : MOST_ROWS};
  picture.host = or_exit(malloc(picture.rows * HOST_PITCH));
  int code = measure(bench, &picture, upload, download);
  free(picture.host);
  return code;
}
