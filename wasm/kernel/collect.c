/* Mark and sweep. The roots are the host's, and those of the saturation in progress. */
#include "cache.h"

/* Saturation protects a few edges for each level that it descends. */
Edge protected_edges[1 << 18];
uint32_t protected_count;
static uint32_t survivors;
static bool always_collect;

/* Returns how many nodes it marked. */
EXPORT("mark") uint32_t mark(Edge f) {
  uint32_t count = 0;
  for (Node *node = &nodes[f >> 1]; node != nodes && !(node->level & MARK); node = &nodes[node->high >> 1]) {
    node->level |= MARK;
    count += 1 + mark(node->low);
  }
  return count;
}

void unmark(Edge f) {
  for (Node *node = &nodes[f >> 1]; node->level & MARK; node = &nodes[node->high >> 1]) {
    node->level &= ~MARK;
    unmark(node->low);
  }
}

static inline bool is_live(Edge f) { return f <= TRUE || nodes[f >> 1].level & MARK; }

static void sweep_cache(void) {
  for (uint32_t slot = 0; slot <= cache_mask; slot++) {
    Entry *entry = &cache[slot];
    if (!entry->tagged) continue;
    bool third_is_edge = entry->tagged >> OPERATION_SHIFT < STEP;
    if (!is_live(entry->tagged & EDGE_MASK) || !is_live(entry->result) || !is_live(entry->second) ||
        (third_is_edge && !is_live(entry->third)))
      entry->tagged = 0;
  }
}

static void sweep_nodes(void) {
  free_list = 0;
  used = 1;
  for (uint32_t index = high_water - 1; index > 0; index--) {
    Node *node = &nodes[index];
    if (node->level & MARK) {
      node->level &= ~MARK;
      used++;
    } else {
      node->level = FREE_LEVEL;
      node->next = free_list;
      free_list = index;
    }
  }
}

static void collect(void) {
  host_mark_roots();
  for (uint32_t slot = 0; slot < protected_count; slot++) mark(protected_edges[slot]);
  sweep_cache();
  sweep_nodes();
  survivors = used;
  if (used < capacity / 3 || !grow()) rebuild_buckets();
}

EXPORT("safePoint") void safe_point(void) {
  /* Collecting when three quarters of the room left by the last collection are gone spreads its cost. */
  if (always_collect || used >= capacity - (capacity - survivors) / 4) collect();
}

/* For tests: a root that was forgotten then shows at once. */
EXPORT("collectAtEverySafePoint") void collect_at_every_safe_point(void) { always_collect = true; }
