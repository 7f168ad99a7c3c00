/* A block's threads on the host, with CUDA's barriers and warp functions. They take turns, each running until it must
 * wait for others. */
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static struct { unsigned x, y, z; } threadIdx, blockIdx, blockDim, gridDim;

namespace host {
enum state { ready, at_barrier, at_exchange, at_activemask, finished };
enum { warp_lanes = 32, deepest = 32 };

struct thread {
  ucontext_t context;
  enum state state;
  unsigned lane, mask, offered;
  unsigned received[warp_lanes]; /* what each lane offered at the last exchange */
  int barrier_count;             /* of threads that came to the last barrier with a true predicate */
  void *callers[deepest];        /* of __activemask */
  int depth;
  char stack[1 << 18];
};
static ucontext_t scheduler;
static thread *running;
static void (*body)();

static void wait_as(enum state state) {
  running->state = state;
  swapcontext(&running->context, &scheduler);
}

/* Below 0 if `a` stands earlier in the program, as far as addresses tell. */
static long compare_places(const thread &a, const thread &b) {
  for (int i = 1; i <= a.depth && i <= b.depth; i++)
    if (long difference = (char *)a.callers[a.depth - i] - (char *)b.callers[b.depth - i]) return difference;
  return 0;
}

/* An exchange happens once every lane of its mask has come to it, or has finished. Other lanes give garbage. */
static bool release_exchange(thread *warp, unsigned count, unsigned mask) {
  unsigned offers[warp_lanes];
  for (unsigned i = 0; i < warp_lanes; i++) {
    bool takes_part = i < count && mask >> i & 1 && warp[i].state != finished;
    if (takes_part && (warp[i].state != at_exchange || warp[i].mask != mask)) return false;
    offers[i] = takes_part ? warp[i].offered : 0xbad0bad0;
  }
  for (unsigned i = 0; i < count; i++) {
    if (!(mask >> i & 1) || warp[i].state == finished) continue;
    memcpy(warp[i].received, offers, sizeof offers);
    warp[i].state = ready;
  }
  return true;
}

/* The lanes that are furthest behind go on together, so the warp converges after a branch as a GPU's does. */
static bool release_active_lanes(thread *warp, unsigned count) {
  thread *first = nullptr;
  for (thread *each = warp; each < warp + count; each++)
    if (each->state == at_activemask && (!first || compare_places(*each, *first) < 0)) first = each;
  unsigned active = 0;
  for (unsigned i = 0; first && i < count; i++)
    if (warp[i].state == at_activemask && compare_places(warp[i], *first) == 0) active |= 1u << i;
  for (unsigned i = 0; i < count; i++)
    if (active >> i & 1) warp[i].mask = active, warp[i].state = ready;
  return active;
}

static bool release_in_warp(thread *warp, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (warp[i].state == at_exchange && release_exchange(warp, count, warp[i].mask)) return true;
  return release_active_lanes(warp, count);
}

static bool release_barrier(thread *threads, unsigned count) {
  int waiting = 0, holding = 0;
  for (thread *each = threads; each < threads + count; each++) {
    if (each->state == finished) continue;
    if (each->state != at_barrier) fputs("a warp waits for a lane that will never come\n", stderr), abort();
    waiting++;
    holding += each->offered != 0;
  }
  for (thread *each = threads; each < threads + count; each++)
    if (each->state == at_barrier) each->barrier_count = holding, each->state = ready;
  return waiting;
}

/* Each warp runs as far as it can before the next starts, which shows up a missing barrier. */
static void run_block(thread *threads, unsigned count) {
  for (thread *each = threads; each < threads + count; each++) {
    getcontext(&each->context);
    each->context.uc_stack = {.ss_sp = each->stack, .ss_size = sizeof each->stack};
    each->context.uc_link = &scheduler;
    each->state = ready;
    each->lane = (each - threads) % warp_lanes;
    makecontext(
        &each->context, [] { body(), running->state = finished; }, 0);
  }
  do {
    for (unsigned first = 0; first < count; first += warp_lanes) {
      unsigned lanes = count - first < warp_lanes ? count - first : warp_lanes;
      do {
        for (unsigned i = first; i < first + lanes; i++) {
          if (threads[i].state != ready) continue;
          threadIdx = {i % blockDim.x, i / blockDim.x % blockDim.y, i / blockDim.x / blockDim.y};
          running = &threads[i];
          swapcontext(&scheduler, &running->context);
        }
      } while (release_in_warp(threads + first, lanes));
    }
  } while (release_barrier(threads, count));
}

static const unsigned *exchange(unsigned mask, unsigned value) {
  running->mask = mask;
  running->offered = value;
  wait_as(at_exchange);
  return running->received;
}

/* A lane past either end of the warp stands for the caller's own. */
static unsigned shuffle(unsigned mask, unsigned value, unsigned lane) {
  return exchange(mask, value)[lane < warp_lanes ? lane : running->lane];
}

static int count_at_barrier(bool predicate) {
  running->offered = predicate;
  wait_as(at_barrier);
  return running->barrier_count;
}
} // namespace host

inline void __syncthreads() { host::count_at_barrier(false); }
inline int __syncthreads_or(int predicate) { return host::count_at_barrier(predicate) != 0; }
inline int __syncthreads_and(int predicate) { return host::count_at_barrier(!predicate) == 0; }

inline unsigned __activemask() {
  host::running->depth = backtrace(host::running->callers, host::deepest);
  host::wait_as(host::at_activemask);
  return host::running->mask;
}

inline void __syncwarp(unsigned mask) { host::exchange(mask, 0); }

inline unsigned __shfl_sync(unsigned mask, unsigned value, unsigned lane) {
  return host::shuffle(mask, value, lane % host::warp_lanes);
}
inline unsigned __shfl_up_sync(unsigned mask, unsigned value, unsigned distance) {
  return host::shuffle(mask, value, host::running->lane - distance);
}
inline unsigned __shfl_down_sync(unsigned mask, unsigned value, unsigned distance) {
  return host::shuffle(mask, value, host::running->lane + distance);
}
inline unsigned __shfl_xor_sync(unsigned mask, unsigned value, unsigned bits) {
  return host::shuffle(mask, value, host::running->lane ^ bits);
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  const unsigned *votes = host::exchange(mask, predicate != 0);
  unsigned ballot = 0;
  for (unsigned i = 0; i < host::warp_lanes; i++) ballot |= unsigned(votes[i] == 1) << i;
  return ballot;
}
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
