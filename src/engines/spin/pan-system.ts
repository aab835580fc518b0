import type { FileTree } from './clang';

/** Stand-ins for two functions of the C library, in which a search would spend a quarter of its time. */
const QUICK = `#include <stdint.h>
#include <string.h>

/* The library grows the memory by just what is asked, and the host collects garbage each time. */
void *sbrk(intptr_t bytes) {
  static size_t used;
  size_t present = __builtin_wasm_memory_size(0);
  if (!used) used = present;
  size_t start = used, end = used + ((size_t) bytes >> 16);
  if (end > present
      && __builtin_wasm_memory_grow(0, end - present + present / 4) == SIZE_MAX
      && __builtin_wasm_memory_grow(0, end - present) == SIZE_MAX) return (void *) -1;
  used = end;
  return (void *) (start << 16);
}

/* The library compares byte by byte. This leaves it the first word that differs. */
static int compare_words(const char *a, const char *b, size_t length) {
  typedef uint64_t __attribute__((aligned(1), may_alias)) Word;
  size_t at = 0;
  while (at + 8 <= length && *(const Word *) (a + at) == *(const Word *) (b + at)) at += 8;
  return at == length ? 0 : memcmp(a + at, b + at, length - at);
}
#define memcmp(a, b, length) compare_words((const char *) (a), (const char *) (b), length)
`;

/** What pan.c needs of a system, and WASI lacks. */
export const SYSTEM_HEADERS: FileTree = {
  'quick.h': QUICK,
  'signal.h': '#define SIGINT 2\n#define signal(number, handler)\n',
  sys: {
    'times.h': `#include <time.h>
struct tms { clock_t unused; };
static clock_t times(struct tms *unused) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 100 + now.tv_nsec / 10000000;
}
`,
  },
};
