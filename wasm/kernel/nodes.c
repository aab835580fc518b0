/* Memory holds the nodes, then the unique table's buckets, then the cache. All three double together. */
#include "cache.h"

#define PAGE_BYTES 65536u
#define LARGEST_CAPACITY (1u << 26)
/* Up to this size the tables also grow when the cache is too small for the work. */
#define ROOMY_CAPACITY (1u << 21)
#define MISSES_PER_NODE 8u

extern unsigned char __heap_base;

Node *nodes;
Entry *cache;
uint32_t capacity, high_water, used, free_list, cache_mask, misses;
static uint32_t *buckets;
static uint32_t memory_limit, misses_at_growth;

static uint64_t end_of_tables(uint32_t count) {
  return (uintptr_t)nodes + (uint64_t)count * (sizeof(Node) + sizeof(uint32_t) + sizeof(Entry) / 2);
}

static bool reserve(uint32_t count) {
  if (count > LARGEST_CAPACITY || end_of_tables(count) > memory_limit) return false;
  uint32_t pages = (uint32_t)((end_of_tables(count) + PAGE_BYTES - 1) / PAGE_BYTES);
  uint32_t present = __builtin_wasm_memory_size(0);
  if (pages > present && (int32_t)__builtin_wasm_memory_grow(0, pages - present) < 0) return false;
  capacity = count;
  buckets = (uint32_t *)(nodes + count);
  cache = (Entry *)(buckets + count);
  cache_mask = count / 2 - 1;
  return true;
}

void rebuild_buckets(void) {
  __builtin_memset(buckets, 0, capacity * sizeof(uint32_t));
  for (uint32_t index = 1; index < high_water; index++) {
    Node *node = &nodes[index];
    if (node->level == FREE_LEVEL) continue;
    uint32_t *bucket = &buckets[hash(node->level, node->low, node->high) & (capacity - 1)];
    node->next = *bucket;
    *bucket = index;
  }
}

bool grow(void) {
  Entry *old = cache;
  uint32_t old_mask = cache_mask;
  if (!reserve(capacity * 2)) return false;
  /* The new cache lies wholly in fresh memory, beyond the old one. */
  for (uint32_t slot = 0; slot <= old_mask; slot++) {
    Entry entry = old[slot];
    if (entry.tagged) cache[hash(entry.tagged, entry.second, entry.third) & cache_mask] = entry;
  }
  rebuild_buckets();
  misses_at_growth = misses;
  return true;
}

void on_much_work(void) {
  if (capacity < ROOMY_CAPACITY && misses - misses_at_growth > capacity * MISSES_PER_NODE) grow();
  host_poll();
}

/* `count` is a power of two. Returns where the nodes lie, so that the host can read them. */
EXPORT("initialise") Node *initialise(uint32_t count, uint32_t limit) {
  nodes = (Node *)(((uintptr_t)&__heap_base + 63) & ~(uintptr_t)63);
  memory_limit = limit;
  if (!reserve(count)) host_out_of_memory();
  nodes[0] = (Node){LEAF_LEVEL, FALSE, FALSE, 0};
  high_water = used = 1;
  return nodes;
}

static uint32_t allocate(void) {
  uint32_t index = free_list;
  if (index) {
    free_list = nodes[index].next;
  } else {
    if (high_water == capacity && !grow()) host_out_of_memory();
    index = high_water++;
  }
  used++;
  return index;
}

EXPORT("make") Edge make(Level level, Edge low, Edge high) {
  if (low == high) return low;
  uint32_t negated = low & 1;
  low ^= negated;
  high ^= negated;
  uint32_t key = hash(level, low, high);
  for (uint32_t index = buckets[key & (capacity - 1)]; index; index = nodes[index].next) {
    Node *node = &nodes[index];
    if (node->low == low && node->high == high && node->level == level) return index << 1 | negated;
  }
  uint32_t index = allocate();
  uint32_t *bucket = &buckets[key & (capacity - 1)];
  nodes[index] = (Node){level, low, high, *bucket};
  *bucket = index;
  return index << 1 | negated;
}
