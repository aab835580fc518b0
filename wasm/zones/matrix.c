#include "zones.h"

/* Lowers the entries of a row by way of another row, which lies `distance` from it. */
static void relax(Bound *row, const Bound *via, Bound distance, uint32_t size) {
  for (uint32_t j = 0; j < size; j++) {
    Bound sum = via[j] == UNBOUNDED ? UNBOUNDED : distance + via[j];
    row[j] = sum < row[j] ? sum : row[j];
  }
}

static void close_over_paths(Bound *matrix, uint32_t size) {
  for (uint32_t via = 0; via < size; via++)
    for (uint32_t i = 0; i < size; i++)
      if (i != via && matrix[i * size + via] != UNBOUNDED)
        relax(matrix + i * size, matrix + via * size, matrix[i * size + via], size);
}

bool constrain(Bound *matrix, uint32_t size, uint32_t i, uint32_t j, Bound bound) {
  if (matrix[i * size + j] <= bound) return true;
  if (matrix[j * size + i] < -bound) return false;
  for (uint32_t from = 0; from < size; from++) {
    Bound *row = matrix + from * size;
    if (row[i] != UNBOUNDED && row[i] + bound < row[j]) relax(row, matrix + j * size, row[i] + bound, size);
  }
  return true;
}

static bool has_deadline(const Clock *clock) { return clock->binding && clock->latest != UNBOUNDED; }

bool is_overdue(const Bound *matrix, const Pace *pace) {
  for (uint32_t i = 1; i < pace->size; i++)
    if (has_deadline(&pace->clocks[i]) && matrix[i * pace->size] > pace->clocks[i].latest) return true;
  return false;
}

bool elapse(Bound *matrix, const Pace *pace) {
  uint32_t size = pace->size;
  for (uint32_t i = 1; i < size; i++)
    if (has_deadline(&pace->clocks[i]) && !constrain(matrix, size, i, 0, pace->clocks[i].latest)) return false;
  for (uint32_t i = 1; i < size; i++) {
    Bound *row = matrix + i * size;
    row[0] = UNBOUNDED;
    for (uint32_t j = 1; j < size; j++) {
      const Clock *clock = &pace->clocks[j];
      if (has_deadline(clock) && row[j] != UNBOUNDED && row[j] + clock->latest < row[0])
        row[0] = row[j] + clock->latest;
    }
  }
  return true;
}

/*
 * Adds points that can do nothing which some point of the zone cannot, which leaves finitely many zones. This is
 * Extra+LU (Behrmann, Bouyer, Larsen and Pelánek) for whole points, except that a clock stays within its deadline.
 */
void extrapolate(Bound *matrix, const Pace *pace) {
  uint32_t size = pace->size;
  bool changed = false;
  for (uint32_t i = 1; i < size; i++) {
    const Clock *clock = &pace->clocks[i];
    Bound *row = matrix + i * size;
    bool in_time = row[0] <= clock->latest;
    if (in_time && clock->earliest == clock->latest) continue;
    // Once a timer may fire, a greater age gains it nothing.
    bool may_fire = -matrix[i] >= clock->earliest;
    for (uint32_t j = 0; j < size; j++) {
      if (j == i || (!may_fire && row[j] < clock->earliest)) continue;
      Bound relaxed = j == 0 && in_time ? clock->latest : UNBOUNDED;
      changed |= row[j] != relaxed;
      row[j] = relaxed;
    }
  }
  for (uint32_t j = 1; j < size; j++) {
    // With no deadline ahead, a lesser age gains it nothing.
    Bound past_deadline = pace->clocks[j].latest == UNBOUNDED ? 0 : pace->clocks[j].latest + 1;
    if (-matrix[j] < past_deadline) continue;
    for (uint32_t i = 1; i < size; i++)
      if (i != j) matrix[i * size + j] = UNBOUNDED;
    matrix[j] = -past_deadline;
    changed = true;
  }
  if (changed) close_over_paths(matrix, size);
}
