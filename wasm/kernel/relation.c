/*
 * Local transition relations. `written` is the cube of the current-state levels of the bits that a relation may
 * change. Every other bit keeps its value, and the relation does not mention its next-state level.
 */
#include "cache.h"

/* Moves the written bits of a set of states to their next-state levels. */
EXPORT("prime") Edge prime(Edge f, Edge written) {
  if (f <= TRUE) return f;
  if (f & 1) return prime(f ^ 1, written) ^ 1;
  Level top = level_of(f);
  written = cube_from(written, top);
  if (written == TRUE) return f;
  Edge known = recall(PRIME, f, written, 0);
  if (known != NO_EDGE) return known;
  Edge low = prime(low_of(f), written), high = prime(high_of(f), written);
  return remember(PRIME, f, written, 0, make(top + (level_of(written) == top), low, high));
}

/* Moves every bit to its current-state level. No bit may occur at both of its levels. */
EXPORT("unprime") Edge unprime(Edge f) {
  if (f <= TRUE) return f;
  if (f & 1) return unprime(f ^ 1) ^ 1;
  Edge known = recall(UNPRIME, f, 0, 0);
  if (known != NO_EDGE) return known;
  Edge low = unprime(low_of(f)), high = unprime(high_of(f));
  return remember(UNPRIME, f, 0, 0, make(level_of(f) & ~1u, low, high));
}

/* Replaces the next value of each bit that is not written by its current value. */
EXPORT("holdUnwritten") Edge hold_unwritten(Edge f, Edge written) {
  if (f <= TRUE) return f;
  if (f & 1) return hold_unwritten(f ^ 1, written) ^ 1;
  Level top = level_of(f), bit = top & ~1u;
  written = cube_from(written, bit);
  Edge known = recall(HOLD_UNWRITTEN, f, written, 0);
  if (known != NO_EDGE) return known;
  Cofactors parts = split(f, top);
  if (level_of(written) != bit) {
    parts = (Cofactors){split(parts.low, bit + 1).low, split(parts.high, bit + 1).high};
    top = bit;
  }
  Edge low = hold_unwritten(parts.low, written), high = hold_unwritten(parts.high, written);
  return remember(HOLD_UNWRITTEN, f, written, 0, make(top, low, high));
}

static inline Edge fire_both(Cofactors states, Edge from_low, Edge from_high, Edge written, bool backward) {
  Edge first = fire(states.low, from_low, written, backward);
  return first == TRUE ? TRUE : disjoin(first, fire(states.high, from_high, written, backward));
}

/* The successors, or the predecessors, of a set of states: product, quantification and renaming in one pass. */
Edge fire(Edge states, Edge relation, Edge written, bool backward) {
  if (states == FALSE || relation == FALSE) return FALSE;
  if (states == TRUE && relation == TRUE) return TRUE;
  Level top = upper(level_of(states), level_of(relation) & ~1u);
  written = cube_from(written, top);
  if (written == TRUE) return conjoin(states, relation);
  Operation operation = backward ? BACKWARD : FORWARD;
  Edge known = recall(operation, states, relation, written);
  if (known != NO_EDGE) return known;
  Cofactors s = split(states, top), r = split(relation, top);
  Edge low, high;
  if (level_of(written) == top) {
    Cofactors from_low = split(r.low, top + 1), from_high = split(r.high, top + 1);
    low = fire_both(s, from_low.low, backward ? from_low.high : from_high.low, written, backward);
    high = fire_both(s, backward ? from_high.low : from_low.high, from_high.high, written, backward);
  } else {
    low = fire(s.low, r.low, written, backward);
    high = fire(s.high, r.high, written, backward);
  }
  return remember(operation, states, relation, written, make(top, low, high));
}

Edge compose(Edge first, Edge second, Edge written);

/* `first` has been given the current value of the written bit at `top`; the value in between is quantified. */
static Edge compose_from(Edge first, Cofactors second, Level top, Edge written) {
  Cofactors to = split(first, top + 1), from_low = split(second.low, top + 1), from_high = split(second.high, top + 1);
  Edge low = disjoin(compose(to.low, from_low.low, written), compose(to.high, from_high.low, written));
  Edge high = disjoin(compose(to.low, from_low.high, written), compose(to.high, from_high.high, written));
  return make(top + 1, low, high);
}

/* One relation after another, where both write the same bits. */
EXPORT("compose") Edge compose(Edge first, Edge second, Edge written) {
  if (first == FALSE || second == FALSE) return FALSE;
  if (first == TRUE && second == TRUE) return TRUE;
  Level top = upper(level_of(first), level_of(second)) & ~1u;
  written = cube_from(written, top);
  if (written == TRUE) return conjoin(first, second);
  Edge known = recall(COMPOSE, first, second, written);
  if (known != NO_EDGE) return known;
  Cofactors a = split(first, top), b = split(second, top);
  bool is_written = level_of(written) == top;
  Edge low = is_written ? compose_from(a.low, b, top, written) : compose(a.low, b.low, written);
  Edge high = is_written ? compose_from(a.high, b, top, written) : compose(a.high, b.high, written);
  return remember(COMPOSE, first, second, written, make(top, low, high));
}
