// Attaches as a profiler does, and prints the ranges. The numbers are those of NVTX's nvtxTypes.h.
#include <stdio.h>

enum { callbacksTable = 1, coreModule = 1, rangePushA = 9, rangePop = 11 };
typedef void (*Function)(void);
struct Callbacks {
  size_t size;
  int (*functionsOf)(int module, Function ***table, unsigned *count);
};

static int push(const char *name) { return fprintf(stderr, "push %s\n", name); }
static int pop(void) { return fprintf(stderr, "pop\n"); }

int InitializeInjectionNvtx2(const void *(*exported)(unsigned)) {
  const struct Callbacks *callbacks = exported(callbacksTable);
  Function **table = NULL;
  unsigned count = 0;
  if (!callbacks->functionsOf(coreModule, &table, &count)) return 0;
  *table[rangePushA] = (Function)push;
  *table[rangePop] = (Function)pop;
  return 1;
}
