/* What SPIN expects of an operating system and WASI lacks. */
#include <sched.h>
#include <stdio.h>

/* SPIN calls this to run `preprocessor "in" > "out"`. The text is preprocessed already, so a copy does. */
int system(const char *command) {
  char from[256], to[256], buffer[8192];
  if (sscanf(command, "%*[^\"]\"%255[^\"]\" > \"%255[^\"]\"", from, to) != 2) return 1;
  FILE *in = fopen(from, "r"), *out = fopen(to, "w");
  if (!in || !out) return 1;
  fprintf(out, "# 1 \"%s\"\n", from);
  for (size_t count; (count = fread(buffer, 1, sizeof buffer, in)) > 0;) fwrite(buffer, 1, count, out);
  fclose(in);
  return fclose(out);
}

/* Translating a formula can take hours and prints nothing. Yielding lets the host enforce its deadline. */
void *__real_tl_emalloc(int size);

void *__wrap_tl_emalloc(int size) {
  static unsigned calls;
  if (++calls % 1024 == 0) sched_yield();
  return __real_tl_emalloc(size);
}
