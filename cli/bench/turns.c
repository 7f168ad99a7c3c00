/* Timing in turns, so that whatever else the machine does falls on all sides alike. */
#include "bench.h"
#include "timing.h"

enum { MIN_ROUNDS = 5, MAX_ROUNDS = 255 };

int take_turn(const struct bench *bench, const struct contestant *contestant, struct timing *timing) {
  *timing = (struct timing){0};
  if (!contestant->turn) return EXIT_SUCCESS;
  bool enters = contestant->is_raw || contestant->enters;
  if (enters) TRY_KILN(bench->raw->enter());
  int code = contestant->turn(contestant, timing);
  if (enters) bench->raw->leave();
  return code;
}

int compete(const struct bench *bench, struct contestant *contestants, size_t count, double seconds) {
  double totals[MAX_CONTESTANTS][MAX_ROUNDS], enqueues[MAX_CONTESTANTS][MAX_ROUNDS];
  struct timing timing;
  for (size_t i = 0; i < count; i++) TRY(take_turn(bench, &contestants[i], &timing));

  size_t rounds = 0;
  for (double end = now() + seconds; rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && now() < end); rounds++) {
    for (size_t place = 0; place < count; place++) {
      /* Every other round the rest run backwards, so that nobody always follows the same side. */
      size_t i = rounds % 2 ? (count - place) % count : place;
      TRY(take_turn(bench, &contestants[i], &timing));
      totals[i][rounds] = timing.seconds;
      enqueues[i][rounds] = timing.enqueue_seconds;
    }
  }
  for (size_t i = 0; i < count; i++)
    contestants[i].median = (struct timing){median(totals[i], rounds), median(enqueues[i], rounds)};
  return EXIT_SUCCESS;
}
