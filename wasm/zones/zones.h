/*
 * Zones: sets of clock values, as difference-bound matrices. Clock 0 is always 0, each other clock is the time since a
 * running timer was started, and entry (i, j) is the most by which clock i can exceed clock j.
 *
 * Every bound of a timer includes its end. Runs whose steps fall on whole ticks then take the same sequences of steps
 * as runs in dense time (Henzinger, Manna and Pnueli, "What good are digital clocks?"). So a zone stands for its whole
 * points, and needs no strict bounds.
 */
#ifndef ZONES_H
#define ZONES_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(name)))
#define IMPORT(name) __attribute__((import_module("host"), import_name(name)))

#ifdef WIDE
typedef int64_t Bound;
#define UNBOUNDED (INT64_MAX / 2)
#else
typedef int32_t Bound;
#define UNBOUNDED (INT32_MAX / 2)
#endif

/* With clock 0. */
#define MOST_CLOCKS 128
#define NO_ZONE (-1)

typedef struct {
  uint32_t timer;
  /* Some command can fire the timer, so time does not pass its deadline. */
  bool binding;
  Bound earliest, latest;
} Clock;

/* What time can do in a state. The clocks are in the order of their timers. */
typedef struct {
  uint32_t size;
  bool urgent;
  Clock clocks[];
} Pace;

/* Each of these takes a matrix in which no entry can be lowered by way of a third clock, and leaves it so. */

/* Keeps the points where clock i exceeds clock j by at most `bound`. False if there are none. */
bool constrain(Bound *matrix, uint32_t size, uint32_t i, uint32_t j, Bound bound);
/* Lets time pass as far as the deadlines allow. False if every point is past one already. */
bool elapse(Bound *matrix, const Pace *pace);
bool is_overdue(const Bound *matrix, const Pace *pace);
void extrapolate(Bound *matrix, const Pace *pace);

#endif
