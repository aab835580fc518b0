/* The boolean connectives. */
#include "cache.h"

static inline void order(Edge *f, Edge *g) {
  if (*f <= *g) return;
  Edge larger = *f;
  *f = *g;
  *g = larger;
}

EXPORT("and") Edge conjoin(Edge f, Edge g) {
  order(&f, &g);
  if (f == FALSE || f == (g ^ 1)) return FALSE;
  if (f == TRUE || f == g) return g;
  Edge known = recall(AND, f, g, 0);
  if (known != NO_EDGE) return known;
  Level top = upper(level_of(f), level_of(g));
  Cofactors a = split(f, top), b = split(g, top);
  Edge low = conjoin(a.low, b.low), high = conjoin(a.high, b.high);
  /* Often one operand comes back unchanged, and the unique table need not be asked. */
  if (low == a.low && high == a.high) return remember(AND, f, g, 0, f);
  if (low == b.low && high == b.high) return remember(AND, f, g, 0, g);
  return remember(AND, f, g, 0, make(top, low, high));
}

EXPORT("xor") Edge differ(Edge f, Edge g) {
  uint32_t negated = (f ^ g) & 1;
  f &= ~1u;
  g &= ~1u;
  order(&f, &g);
  if (f == g) return negated;
  if (f == FALSE) return g ^ negated;
  Edge known = recall(XOR, f, g, 0);
  if (known != NO_EDGE) return known ^ negated;
  Level top = upper(level_of(f), level_of(g));
  Cofactors a = split(f, top), b = split(g, top);
  Edge low = differ(a.low, b.low), high = differ(a.high, b.high);
  return remember(XOR, f, g, 0, make(top, low, high)) ^ negated;
}

EXPORT("choose") Edge choose(Edge condition, Edge then, Edge otherwise) {
  if (condition & 1) return choose(condition ^ 1, otherwise, then);
  if (condition == FALSE || then == otherwise) return otherwise;
  if (then == TRUE || then == condition) return disjoin(condition, otherwise);
  if (then == FALSE || then == (condition ^ 1)) return conjoin(condition ^ 1, otherwise);
  if (otherwise == FALSE || otherwise == condition) return conjoin(condition, then);
  if (otherwise == TRUE || otherwise == (condition ^ 1)) return disjoin(condition ^ 1, then);
  uint32_t negated = then & 1;
  then ^= negated;
  otherwise ^= negated;
  Edge known = recall(CHOOSE, condition, then, otherwise);
  if (known != NO_EDGE) return known ^ negated;
  Level top = upper(level_of(condition), upper(level_of(then), level_of(otherwise)));
  Cofactors c = split(condition, top), a = split(then, top), b = split(otherwise, top);
  Edge low = choose(c.low, a.low, b.low), high = choose(c.high, a.high, b.high);
  return remember(CHOOSE, condition, then, otherwise, make(top, low, high)) ^ negated;
}

/* Whether the conjunction is satisfiable, without building it. */
EXPORT("intersects") Edge intersects(Edge f, Edge g) {
  order(&f, &g);
  if (f == FALSE || f == (g ^ 1)) return FALSE;
  if (f == TRUE || f == g) return TRUE;
  Edge known = recall(INTERSECTS, f, g, 0);
  if (known != NO_EDGE) return known;
  Level top = upper(level_of(f), level_of(g));
  Cofactors a = split(f, top), b = split(g, top);
  return remember(INTERSECTS, f, g, 0, intersects(a.low, b.low) || intersects(a.high, b.high));
}

/* Coudert and Madre's restrict: a diagram, usually smaller, that agrees with `f` wherever `care` holds. */
EXPORT("simplify") Edge simplify(Edge f, Edge care) {
  if (f <= TRUE || care <= TRUE) return f;
  if (f == care) return TRUE;
  if (f == (care ^ 1)) return FALSE;
  Edge result = recall(SIMPLIFY, f, care, 0);
  if (result != NO_EDGE) return result;
  Level top = upper(level_of(f), level_of(care));
  Cofactors a = split(f, top), c = split(care, top);
  if (level_of(f) != top) {
    result = simplify(f, disjoin(c.low, c.high));
  } else if (c.low == FALSE) {
    result = simplify(a.high, c.high);
  } else if (c.high == FALSE) {
    result = simplify(a.low, c.low);
  } else {
    Edge low = simplify(a.low, c.low), high = simplify(a.high, c.high);
    result = make(top, low, high);
  }
  return remember(SIMPLIFY, f, care, 0, result);
}
