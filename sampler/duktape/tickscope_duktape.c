/* Duktape, unmodified, and its adapter, which needs Duktape's private types. */
#define DUK_COMPILING_DUKTAPE
#include <duktape.h>

#if DUK_VERSION / 100 != 207
#error "the adapter knows the internals of Duktape 2.7 only"
#endif

#include <errno.h>

#include "tickscope_duktape.h"

/* clang-format off */
#include "hooks.inc"
#include <duktape.c>
#include "listing.inc"
#include "known_functions.inc"
#include "stack_walk.inc"
/* clang-format on */

int tickscope_duktape_start(const char* path, uint32_t hertz) {
  tickscope_sampler* sampler;
  int error;
  if (ts_thread.sampler != NULL) return EBUSY;
  sampler = tickscope_sampler_create("Duktape 2.7");
  error = sampler != NULL ? ts_add_opcodes(sampler) : ENOMEM;
  if (error == 0) error = tickscope_sampler_start_polled(sampler, path, hertz);
  if (error != 0) {
    tickscope_sampler_destroy(sampler);
    return error;
  }
  ts_thread.sampler = sampler;
  ts_thread.due = &sampler->due;
  return 0;
}

int tickscope_duktape_stop(tickscope_counts* counts) {
  tickscope_sampler* sampler = ts_thread.sampler;
  int error;
  if (sampler == NULL) return EINVAL;
  ts_thread.sampler = NULL;
  ts_thread.due = &ts_never_due;
  ts_forget_functions();
  tickscope_hand_over(sampler, NULL, 0);
  error = tickscope_sampler_stop(sampler, counts);
  tickscope_sampler_destroy(sampler);
  return error;
}
