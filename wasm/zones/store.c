/*
 * The zones found so far, by state, and the step from one zone to the next. The host knows the states and their
 * steps: it calls `depart`, then for each step `enter` and `settle`. Nothing is freed; the instance goes as a whole.
 */
#include "zones.h"

#define PAGE_BYTES 65536u
#define MOST_CELLS (MOST_CLOCKS * MOST_CLOCKS)

/*
 * A fast timer beside a slow one gives a state a great many zones, of which none holds another. So the search for a
 * zone that covers a new one has a limit, which grows with each that is found. Equal zones are found by their hash.
 */
#define FIRST_EFFORT 256u
#define EFFORT_PER_COVER 64u
#define EFFORT_OF_COMPARISON 8u

typedef struct Location Location;

typedef struct {
  const Location *location;
  int32_t number;
  uint32_t hash;
  bool covered;
  Bound matrix[];
} Zone;

/* `order` has a bit for each clock that can exceed another. A zone has the bits of every zone that it holds. */
typedef struct {
  uint64_t order;
  Zone *zone;
} Entry;

struct Location {
  const Pace *pace;
  Entry *entries;
  uint32_t count, room, effort;
};

IMPORT("outOfMemory") _Noreturn void out_of_memory(void);
extern unsigned char __heap_base;

static uint64_t used, memory_limit;
static bool covering;
/* By number, and by hash. The table has twice the room of the list. */
static Zone **zones, **table;
static uint32_t zone_count, zone_room;

static const Pace *departed_pace;
static Location *entered_location;
static Bound departed[MOST_CELLS], entered[MOST_CELLS], settled[MOST_CELLS];

/* The memory is zeroed. */
static void *allocate(uint32_t bytes) {
  uint64_t start = used;
  used += (bytes + 7) & ~7u;
  uint64_t present = (uint64_t)__builtin_wasm_memory_size(0) * PAGE_BYTES;
  if (used > present) {
    uint64_t wanted = used + used / 4 < memory_limit ? used + used / 4 : memory_limit;
    if (used > wanted || (int32_t)__builtin_wasm_memory_grow(0, (wanted - present) / PAGE_BYTES + 1) < 0)
      out_of_memory();
  }
  return (void *)(uintptr_t)start;
}

static void *enlarged(const void *old, uint32_t old_bytes, uint32_t bytes) {
  return __builtin_memcpy(allocate(bytes), old, old_bytes);
}

static Zone **slot_of(const Location *location, const Bound *matrix, uint32_t hash) {
  uint32_t cells = location->pace->size * location->pace->size, mask = 2 * zone_room - 1;
  for (uint32_t slot = hash & mask;; slot = (slot + 1) & mask) {
    const Zone *zone = table[slot];
    if (!zone) return &table[slot];
    if (zone->hash != hash || zone->location != location) continue;
    uint32_t cell = 0;
    while (cell < cells && zone->matrix[cell] == matrix[cell]) cell++;
    if (cell == cells) return &table[slot];
  }
}

static void make_room(void) {
  zone_room = zone_room ? 4 * zone_room : 1024;
  zones = enlarged(zones, zone_count * sizeof(Zone *), zone_room * sizeof(Zone *));
  table = allocate(2 * zone_room * sizeof(Zone *));
  for (uint32_t number = 0; number < zone_count; number++)
    *slot_of(zones[number]->location, zones[number]->matrix, zones[number]->hash) = zones[number];
}

static bool holds(const Bound *outer, const Bound *inner, uint32_t cells) {
  for (uint32_t cell = 1; cell < cells; cell++)
    if (inner[cell] > outer[cell]) return false;
  return true;
}

/* A zone of the location that holds the matrix. On the way, those that the matrix holds are struck out. */
static Zone *cover_of(Location *location, const Bound *matrix, uint32_t cells, uint64_t order) {
  uint32_t spent = 0;
  for (uint32_t index = location->count; index-- > 0 && spent++ < location->effort;) {
    Entry *entry = &location->entries[index];
    bool may_be_outer = (order & ~entry->order) == 0, may_be_inner = (entry->order & ~order) == 0;
    if (!may_be_outer && !may_be_inner) continue;
    spent += EFFORT_OF_COMPARISON;
    if (may_be_outer && holds(entry->zone->matrix, matrix, cells)) {
      location->effort += EFFORT_PER_COVER;
      return entry->zone;
    }
    if (may_be_inner && holds(matrix, entry->zone->matrix, cells)) {
      location->effort += EFFORT_PER_COVER;
      entry->zone->covered = true;
      *entry = location->entries[--location->count];
    }
  }
  return 0;
}

static void list(Location *location, Entry entry) {
  if (location->count == location->room) {
    location->room = location->room ? 2 * location->room : 1;
    location->entries = enlarged(location->entries, location->count * sizeof(Entry), location->room * sizeof(Entry));
  }
  location->entries[location->count++] = entry;
}

static int32_t store(Location *location, const Bound *matrix) {
  uint32_t cells = location->pace->size * location->pace->size;
  uint64_t mixed = (uintptr_t)location, order = 0;
  for (uint32_t cell = 0; cell < cells; cell++) {
    mixed = (mixed + (uint64_t)matrix[cell]) * 0x9e3779b97f4a7c15u;
    order |= (uint64_t)(matrix[cell] > 0) << (cell & 63);
  }
  uint32_t hash = (uint32_t)(mixed >> 32);
  if (zone_count == zone_room) make_room();
  Zone **slot = slot_of(location, matrix, hash);
  Zone *zone = *slot ? *slot : covering ? cover_of(location, matrix, cells, order) : 0;
  if (zone) return zone->number;

  zone = allocate(sizeof(Zone) + cells * sizeof(Bound));
  zone->location = location;
  zone->number = (int32_t)zone_count;
  zone->hash = hash;
  for (uint32_t cell = 0; cell < cells; cell++) zone->matrix[cell] = matrix[cell];
  *slot = zones[zone_count++] = zone;
  if (covering) list(location, (Entry){order, zone});
  return zone->number;
}

/* With `covers`, a zone that another of its state holds is not kept. That is enough to find what is reachable. */
EXPORT("initialise") void initialise(double limit, bool covers) {
  used = ((uintptr_t)&__heap_base + 7) & ~7u;
  memory_limit = (uint64_t)limit;
  covering = covers;
}

EXPORT("usedBytes") double used_bytes(void) { return (double)used; }

EXPORT("newPace") Pace *new_pace(uint32_t clocks, bool urgent) {
  Pace *pace = allocate(sizeof(Pace) + (clocks + 1) * sizeof(Clock));
  pace->size = 1;
  pace->urgent = urgent;
  return pace;
}

EXPORT("addClock") void add_clock(Pace *pace, uint32_t timer, bool binding, double earliest, double latest) {
  Bound deadline = latest < (double)UNBOUNDED ? (Bound)latest : UNBOUNDED;
  pace->clocks[pace->size++] = (Clock){timer, binding, (Bound)earliest, deadline};
}

EXPORT("newTimerSet") bool *new_timer_set(uint32_t timers) { return allocate(timers); }

EXPORT("addTimer") void add_timer(bool *set, uint32_t timer) { set[timer] = true; }

EXPORT("newLocation") Location *new_location(const Pace *pace) {
  Location *location = allocate(sizeof(Location));
  location->pace = pace;
  location->effort = FIRST_EFFORT;
  return location;
}

/*
 * Takes the points of a zone at which the timer of this clock may fire: with clock 0, all of them. False if there are
 * none, or if the zone is covered. Until the first call there are no clocks, as before the start.
 */
EXPORT("depart") bool depart(uint32_t number, uint32_t clock) {
  const Zone *zone = zones[number];
  const Pace *pace = zone->location->pace;
  uint32_t size = pace->size;
  if (zone->covered || zone->matrix[clock * size] < pace->clocks[clock].earliest) return false;
  departed_pace = pace;
  for (uint32_t cell = 0; cell < size * size; cell++) departed[cell] = zone->matrix[cell];
  return constrain(departed, size, 0, clock, -pace->clocks[clock].earliest);
}

/* Carries those points into a location, by a step that starts these timers. True if some are past a deadline there. */
EXPORT("enter") bool enter(Location *location, const bool *started) {
  const Pace *pace = location->pace;
  uint32_t size = pace->size, old_size = departed_pace ? departed_pace->size : 1;
  uint8_t origin[MOST_CLOCKS];
  origin[0] = 0;
  for (uint32_t i = 1, old = 1; i < size; i++) {
    uint32_t timer = pace->clocks[i].timer;
    while (old < old_size && departed_pace->clocks[old].timer < timer) old++;
    origin[i] = old < old_size && departed_pace->clocks[old].timer == timer && !started[timer] ? old : 0;
  }
  for (uint32_t i = 0; i < size; i++)
    for (uint32_t j = 0; j < size; j++) entered[i * size + j] = departed[origin[i] * old_size + origin[j]];
  entered_location = location;
  return !pace->urgent && is_overdue(entered, pace);
}

/* The number of the zone that holds the points just entered, and with `waits` all that waiting leads to. */
EXPORT("settle") int32_t settle(bool waits) {
  const Pace *pace = entered_location->pace;
  for (uint32_t cell = 0; cell < pace->size * pace->size; cell++) settled[cell] = entered[cell];
  if (waits && !pace->urgent && !elapse(settled, pace)) return NO_ZONE;
  extrapolate(settled, pace);
  return store(entered_location, settled);
}
