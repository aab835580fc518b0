/* The relational product: a conjunction with the variables of a cube quantified away as it is built. */
#include "cache.h"

EXPORT("andExists") Edge and_exists(Edge f, Edge g, Edge cube) {
  if (f > g) return and_exists(g, f, cube);
  if (f == FALSE || f == (g ^ 1)) return FALSE;
  if (g == TRUE) return TRUE;
  if (f == g) f = TRUE;
  Level top = upper(level_of(f), level_of(g));
  cube = cube_from(cube, top);
  if (cube == TRUE) return conjoin(f, g);
  Edge result = recall(AND_EXISTS, f, g, cube);
  if (result != NO_EDGE) return result;
  Cofactors a = split(f, top), b = split(g, top);
  Edge low = and_exists(a.low, b.low, cube);
  if (level_of(cube) != top) {
    result = make(top, low, and_exists(a.high, b.high, cube));
  } else {
    result = low == TRUE ? TRUE : disjoin(low, and_exists(a.high, b.high, cube));
  }
  return remember(AND_EXISTS, f, g, cube, result);
}
