/*
 * Steps and fixed points over a table of local relations, each applied only to the part of a diagram that lies
 * at or below its own top level (Ciardo, Luettgen and Siminiceanu 2001; with a constraint, Zhao and Ciardo 2009).
 */
#include "cache.h"

typedef struct {
  Level top; /* even; the table is sorted by it */
  Edge relation, written;
  uint32_t resume; /* where firing goes on once this event has found new states: at it, or at a neighbour before it */
} Event;

static Event events[1 << 16];
static uint32_t event_count;
/* Tells this table's cache entries from those of other tables. */
static uint32_t table_key;
static bool backward;

EXPORT("eventTable") Event *event_table(void) { return events; }

static inline uint32_t key_of(uint32_t first) { return (table_key + first) << 1 | backward; }

static inline uint32_t end_of_group(uint32_t first) {
  uint32_t end = first + 1;
  while (end < event_count && events[end].top == events[first].top) end++;
  return end;
}

static Edge step_from(Edge states, uint32_t first) {
  if (states == FALSE || first == event_count) return FALSE;
  Edge result = recall(STEP, states, 0, key_of(first));
  if (result != NO_EDGE) return result;
  uint32_t frame = protected_count;
  Edge *held = &protected_edges[protected_count++];
  *held = FALSE;
  if (level_of(states) < events[first].top) {
    *held = step_from(low_of(states), first);
    Edge high = step_from(high_of(states), first);
    result = make(level_of(states), *held, high);
  } else {
    uint32_t end = end_of_group(first);
    *held = step_from(states, end);
    for (uint32_t index = first; index < end; index++) {
      safe_point();
      *held = disjoin(*held, fire(states, events[index].relation, events[index].written, backward));
    }
    result = *held;
  }
  protected_count = frame;
  return remember(STEP, states, 0, key_of(first), result);
}

/* The caller keeps both operands alive. `states` lies inside `within`. */
static Edge saturate_from(Edge states, Edge within, uint32_t first) {
  if (states == FALSE || states == within || first == event_count) return states;
  Edge result = recall(SATURATE, states, within, key_of(first));
  if (result != NO_EDGE) return result;
  uint32_t frame = protected_count;
  Edge *held = &protected_edges[protected_count++], *before = &protected_edges[protected_count++];
  *held = *before = states;
  Level top = upper(level_of(states), level_of(within));
  if (top < events[first].top) {
    Cofactors s = split(states, top), w = split(within, top);
    *held = saturate_from(s.low, w.low, first);
    Edge high = saturate_from(s.high, w.high, first);
    result = make(top, *held, high);
  } else {
    uint32_t end = end_of_group(first);
    do {
      *before = *held = saturate_from(*held, within, end);
      for (uint32_t index = first; index < end;) {
        safe_point();
        Edge reached = fire(*held, events[index].relation, events[index].written, backward);
        Edge grown = disjoin(*held, conjoin(reached, within));
        index = grown == *held ? index + 1 : events[index].resume;
        *held = grown;
      }
    } while (*held != *before);
    result = *held;
  }
  protected_count = frame;
  remember(SATURATE, result, within, key_of(first), result);
  return remember(SATURATE, states, within, key_of(first), result);
}

static void use_table(uint32_t count, uint32_t key, bool is_backward) {
  event_count = count;
  table_key = key;
  backward = is_backward;
  /* An operation that the host interrupted has left its edges behind. */
  protected_count = 0;
}

EXPORT("step") Edge step(Edge states, uint32_t count, uint32_t key, bool is_backward) {
  use_table(count, key, is_backward);
  return step_from(states, 0);
}

EXPORT("saturate") Edge saturate(Edge states, Edge within, uint32_t count, uint32_t key, bool is_backward) {
  use_table(count, key, is_backward);
  return saturate_from(states, within, 0);
}
