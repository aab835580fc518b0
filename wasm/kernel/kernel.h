/*
 * Binary decision diagrams with complement edges.
 *
 * An edge is twice a node's index, plus one if it is negated. Node 0 is the only leaf, so edge 0 is false and
 * edge 1 is true. A node's low edge is never negated. Bit k of a state lives at level 2k, and its value in the
 * next state at level 2k + 1. A cube is a conjunction of positive variables and stands for a set of levels.
 *
 * Garbage is collected only at `safe_point`, so an ordinary operation need not protect what it is building.
 */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(name)))
#define IMPORT(name) __attribute__((import_module("host"), import_name(name)))

typedef uint32_t Edge;
typedef uint32_t Level;

#define FALSE 0u
#define TRUE 1u
#define NO_EDGE 0xffffffffu
#define LEAF_LEVEL 0x7ffffffeu
#define FREE_LEVEL 0x7fffffffu
#define MARK 0x80000000u

typedef struct {
  Level level;
  Edge low, high;
  uint32_t next; /* in a bucket of the unique table, or in the free list */
} Node;

/* The host ends an operation by throwing from `poll` or `out_of_memory`; the tables are consistent at both. */
IMPORT("poll") void host_poll(void);
IMPORT("outOfMemory") _Noreturn void host_out_of_memory(void);
IMPORT("markRoots") void host_mark_roots(void);

/* nodes.c */
extern Node *nodes;
extern uint32_t capacity, high_water, used, free_list;
Edge make(Level level, Edge low, Edge high);
bool grow(void);
void rebuild_buckets(void);

/* collect.c */
void safe_point(void);
uint32_t mark(Edge f);
void unmark(Edge f);
extern Edge protected_edges[];
extern uint32_t protected_count;

/* logic.c */
Edge conjoin(Edge f, Edge g);
Edge choose(Edge condition, Edge then, Edge otherwise);
static inline Edge disjoin(Edge f, Edge g) { return conjoin(f ^ 1, g ^ 1) ^ 1; }

/* relation.c */
Edge fire(Edge states, Edge relation, Edge written, bool backward);

static inline Level level_of(Edge f) { return nodes[f >> 1].level; }
static inline Edge low_of(Edge f) { return nodes[f >> 1].low ^ (f & 1); }
static inline Edge high_of(Edge f) { return nodes[f >> 1].high ^ (f & 1); }
static inline Level upper(Level a, Level b) { return a < b ? a : b; }

typedef struct {
  Edge low, high;
} Cofactors;

static inline Cofactors split(Edge f, Level level) {
  if (level_of(f) != level) return (Cofactors){f, f};
  return (Cofactors){low_of(f), high_of(f)};
}

/* Drops the variables of a cube that lie above a level. */
static inline Edge cube_from(Edge cube, Level level) {
  while (level_of(cube) < level) cube = high_of(cube);
  return cube;
}

static inline uint32_t hash(uint32_t a, uint32_t b, uint32_t c) {
  uint64_t mixed = a * 0x9e3779b97f4a7c15ull + b * 0xc2b2ae3d27d4eb4full + c * 0x165667b19e3779f9ull;
  return (uint32_t)(mixed >> 32);
}

#endif
