/* What a diagram consists of. */
#include "kernel.h"

static uint8_t level_flags[1 << 17];

EXPORT("size") uint32_t size(Edge f) {
  uint32_t count = mark(f);
  unmark(f);
  return count;
}

static void flag_levels(Edge f) {
  for (Node *node = &nodes[f >> 1]; node != nodes && !(node->level & MARK); node = &nodes[node->high >> 1]) {
    level_flags[node->level] = 1;
    node->level |= MARK;
    flag_levels(node->low);
  }
}

/* Returns one byte for each level, set where `f` depends on it. */
EXPORT("support") uint8_t *support(Edge f, uint32_t level_count) {
  __builtin_memset(level_flags, 0, level_count);
  flag_levels(f);
  unmark(f);
  return level_flags;
}
