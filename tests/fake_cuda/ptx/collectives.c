/* What a warp's lanes do together. Each leaves an offer and waits for the partners that it names, which may come from
 * other branches. Then it makes its result from their offers. */
#include "numbers.h"

static const struct operand *operand_of(const struct lane *lane, size_t place) {
  return &awaited_by(lane)->operands[place];
}

static uint64_t *register_of(const struct warp *warp, unsigned lane, const struct operand *operand) {
  return &row_in_frame(warp, warp->lanes[lane].frame, operand)[lane];
}

/* The result may be written "value|predicate". */
static void give(struct warp *warp, unsigned lane, uint64_t value, bool predicate) {
  const struct operand *result = operand_of(&warp->lanes[lane], 0);
  *register_of(warp, lane, result) = value;
  if (result->parts) *register_of(warp, lane, &result->parts[1]) = predicate;
}

static lane_mask partners_offering(const struct warp *warp, lane_mask partners, uint64_t offer) {
  lane_mask found = 0;
  FOR_LANES (partner, partners) {
    if (warp->lanes[partner].offer == offer) found |= LANE_BIT(partner);
  }
  return found;
}

/* The third source holds the last lane to read from, and above it a mask that cuts the warp into segments. */
static void finish_shuffle(struct warp *warp, unsigned lane, lane_mask partners) {
  const struct lane *own = &warp->lanes[lane];
  const struct opcode *opcode = &awaited_by(own)->opcode;
  unsigned b = *register_of(warp, lane, operand_of(own, 2)) % LANES,
           c = (unsigned)*register_of(warp, lane, operand_of(own, 3));
  unsigned segment = (c >> 8) % LANES, first = lane & segment;
  int limit = (int)(first | (c % LANES & ~segment));
  int source = HAS(*opcode, up)     ? (int)lane - (int)b
               : HAS(*opcode, down) ? (int)(lane + b)
               : HAS(*opcode, bfly) ? (int)(lane ^ b)
                                    : (int)(first | (b & ~segment));
  bool is_in_range = HAS(*opcode, up) ? source >= limit : source <= limit;
  if (!is_in_range) source = (int)lane;
  give(warp, lane, partners & LANE_BIT(source) ? warp->lanes[source].offer : POISON * 0x01010101U, is_in_range);
}

static void finish_vote(struct warp *warp, unsigned lane, lane_mask partners) {
  const struct opcode *opcode = &awaited_by(&warp->lanes[lane])->opcode;
  lane_mask ayes = partners_offering(warp, partners, 1);
  bool passes = HAS(*opcode, any) ? ayes != 0 : ayes == partners || (HAS(*opcode, uni) && ayes == 0);
  give(warp, lane, HAS(*opcode, ballot) ? ayes : passes, false);
}

static void finish_match(struct warp *warp, unsigned lane, lane_mask partners) {
  lane_mask alike = partners_offering(warp, partners, warp->lanes[lane].offer);
  bool is_wanted = HAS(awaited_by(&warp->lanes[lane])->opcode, any) || alike == partners;
  give(warp, lane, is_wanted ? alike : 0, alike == partners);
}

static void finish_reduction(struct warp *warp, unsigned lane, lane_mask partners) {
  const struct opcode *opcode = &awaited_by(&warp->lanes[lane])->opcode;
  uint64_t total = warp->lanes[lane].offer;
  FOR_LANES (partner, partners & ~LANE_BIT(lane)) total = combine(opcode, total, warp->lanes[partner].offer);
  give(warp, lane, total, false);
}

static void finish_election(struct warp *warp, unsigned lane, lane_mask partners) {
  unsigned leader = (unsigned)__builtin_ctz(partners);
  give(warp, lane, leader, lane == leader);
}

/* A partner that names other lanes, or has come to do something else, is at another meeting. */
static bool are_at_one_meeting(const struct warp *warp, lane_mask lanes, const struct lane *first) {
  FOR_LANES (lane, lanes) {
    if (warp->lanes[lane].partners != first->partners || warp->lanes[lane].finish != first->finish) return false;
  }
  return true;
}

void finish_collectives(struct warp *warp) {
  FOR_LANES (lane, warp->at_collective) {
    const struct lane *own = &warp->lanes[lane];
    lane_mask partners = (own->partners | LANE_BIT(lane)) & warp->alive;
    if (partners & ~warp->at_collective || !are_at_one_meeting(warp, partners, own)) continue;
    if (own->finish) {
      FOR_LANES (partner, partners) own->finish(warp, partner, partners);
    }
    warp->at_collective &= ~partners;
  }
}

static void wait_for_partners(struct warp *warp, const struct instruction *instruction) {
  warp->at_collective |= warp->active;
  leave_group(warp, warp->active, instruction + 1);
  finish_collectives(warp);
}

/* The partners are the last operand, and the offer is the first source. */
static void meet(struct warp *warp, const struct instruction *instruction, collective_end *finish) {
  const uint64_t *partners = source_row(warp, instruction, instruction->operand_count - 1);
  bool has_offer = instruction->operand_count > 2;
  FOR_LANES (lane, warp->active) {
    struct lane *own = &warp->lanes[lane];
    own->partners = (lane_mask)partners[lane];
    own->finish = finish;
    if (!has_offer) continue;
    if (finish == finish_vote) own->offer = is_true(warp, &instruction->operands[1], lane);
    else own->offer = extend(instruction->opcode.type, source_row(warp, instruction, 1)[lane]);
  }
  wait_for_partners(warp, instruction);
}

#define COLLECTIVE(name, finish) \
  static void name(struct warp *warp, const struct instruction *instruction) { meet(warp, instruction, finish); }
COLLECTIVE(shuffle, finish_shuffle)
COLLECTIVE(vote, finish_vote)
COLLECTIVE(match, finish_match)
COLLECTIVE(reduce, finish_reduction)
COLLECTIVE(elect, finish_election)

void synchronise_warp(struct warp *warp, const struct instruction *instruction) { meet(warp, instruction, NULL); }

/* Each lane holds two neighbours in a row of 8 by 8 numbers of 16 bits. */
static void finish_transposing(struct warp *warp, unsigned lane, lane_mask partners) {
  (void)partners;
  unsigned column = lane / 4, first_row = lane % 4 * 2;
  uint64_t pair = 0;
  for (unsigned i = 0; i < 2; i++)
    pair |= (warp->lanes[(first_row + i) * 4 + column / 2].offer >> column % 2 * 16 & 0xffff) << 16 * i;
  give(warp, lane, pair, false);
}

static void transpose(struct warp *warp, const struct instruction *instruction) {
  FOR_LANES (lane, warp->active) {
    struct lane *own = &warp->lanes[lane];
    own->partners = ALL_LANES;
    own->finish = finish_transposing;
    own->offer = source_row(warp, instruction, 1)[lane];
    own->party = 0; /* it is aligned */
  }
  wait_for_partners(warp, instruction);
}

static void read_active_lanes(struct warp *warp, const struct instruction *instruction) {
  FOR_LANES (lane, warp->active) row_of(warp, instruction->operands)[lane] = warp->active;
}

const struct named_handler collective_handlers[] = {
    {"shfl", shuffle},        {"vote", vote},   {"match", match},
    {"redux", reduce},        {"elect", elect}, {"activemask", read_active_lanes},
    {"movmatrix", transpose}, {NULL, NULL},
};
