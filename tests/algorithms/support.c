#include "support.h"

#include <math.h>
#include <stdlib.h>

#include "imitate.h"

static bool imitating;

uint64_t long_count(void) {
  if (rig.simulated) return imitating ? 2101 : 301;
  return rig.gpu ? 600011 : 270001;
}

uint64_t next_edge(uint64_t count) {
  static const uint64_t odd_parts[] = {1, 3, 5};
  uint64_t next = UINT64_MAX;
  for (size_t i = 0; i < LENGTH(odd_parts); i++) {
    uint64_t edge = odd_parts[i];
    while (edge + 1 <= count) edge *= 2;
    uint64_t near = edge - 1 > count ? edge - 1 : count + 1;
    if (near < next) next = near;
  }
  return next;
}

bool is_sampled(unsigned number, unsigned period) {
  const char *third = getenv("KILN_TEST_THIRD");
  if (third) return number % 3 == strtoul(third, NULL, 10);
  if (rig.cuda || getenv("KILN_TEST_ALL_CASES")) return true;
  require(rig.gpu || rig.simulated);
  return number % period == rig.simulated;
}

void scan_on_host(array to, array from, kiln_operation operation, bool exclusive) {
  long double total = operation == KILN_MIN ? highest_of(to.type) : operation == KILN_MAX ? lowest_of(to.type) : 0;
  for (uint64_t i = 0; i < to.count; i++) {
    if (exclusive) set_number(to, i, total);
    if (i == from.count) break;
    long double x = number_at(from, i);
    if (operation == KILN_SUM) total = add_as(to.type, total, x);
    else if (!isnan(x)) total = operation == KILN_MIN ? fminl(total, x) : fmaxl(total, x);
    if (!exclusive) set_number(to, i, total);
  }
}

array random_maps(uint64_t count) {
  array maps = random_bits(KILN_U64, count, 3);
  for (uint64_t i = 0; i < count; i++) ((uint64_t *)maps.data)[i] |= (uint64_t)1 << 32; /* odd factors lose nothing */
  return maps;
}

array compose_on_host(array maps) {
  array composed = zeros(KILN_U64, maps.count);
  uint32_t factor = 1, term = 0;
  for (uint64_t i = 0; i < maps.count; i++) {
    uint64_t map = bits_at(maps, i);
    factor *= (uint32_t)(map >> 32);
    term = term * (uint32_t)(map >> 32) + (uint32_t)map;
    set_bits(composed, i, (uint64_t)factor << 32 | term);
  }
  return composed;
}

void imitate(uint32_t block, bool waits_for_blocks) {
  require(rig.simulated || rig.gpu); /* a CPU's compiler takes very long over so many barriers */
  imitating = true;
  imitate_gpu(rig.context, block, waits_for_blocks);
}

int rig_close_and_restore(void **state) {
  imitating = false;
  imitate_nothing(rig.context);
  return rig_close(state);
}
