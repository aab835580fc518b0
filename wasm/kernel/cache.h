/* A direct-mapped cache of operation results. A miss is also the unit in which work is counted. */
#ifndef CACHE_H
#define CACHE_H

#include "kernel.h"

typedef enum {
  AND = 1,
  XOR,
  CHOOSE,
  INTERSECTS,
  SIMPLIFY,
  AND_EXISTS,
  PRIME,
  UNPRIME,
  HOLD_UNWRITTEN,
  FORWARD,
  BACKWARD,
  COMPOSE,
  /* From here on the third operand names a group of events and is no edge. */
  STEP,
  SATURATE
} Operation;

#define OPERATION_SHIFT 28
#define EDGE_MASK ((1u << OPERATION_SHIFT) - 1)
#define POLL_INTERVAL 0x4000u

typedef struct {
  uint32_t tagged; /* the operation above the first operand; 0 when empty */
  uint32_t second, third;
  Edge result;
} Entry;

extern Entry *cache;
extern uint32_t cache_mask, misses;
void on_much_work(void);

static inline Edge recall(Operation operation, Edge a, uint32_t b, uint32_t c) {
  uint32_t tagged = a | (uint32_t)operation << OPERATION_SHIFT;
  Entry *entry = &cache[hash(tagged, b, c) & cache_mask];
  if (entry->tagged == tagged && entry->second == b && entry->third == c) return entry->result;
  if (++misses % POLL_INTERVAL == 0) on_much_work();
  return NO_EDGE;
}

static inline Edge remember(Operation operation, Edge a, uint32_t b, uint32_t c, Edge result) {
  uint32_t tagged = a | (uint32_t)operation << OPERATION_SHIFT;
  cache[hash(tagged, b, c) & cache_mask] = (Entry){tagged, b, c, result};
  return result;
}

#endif
