/* Profiles Duktape 2.7. Compile tickscope_duktape.c in place of duktape.c, with Duktape's source
 * folder on the include path, and link the sampler. docs/embedding.md is the guide.
 *
 * A profile covers every heap that runs on the calling thread. Each thread may have its own. */
#ifndef TICKSCOPE_DUKTAPE_H_
#define TICKSCOPE_DUKTAPE_H_

#include "tickscope/sampler.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These behave like tickscope_sampler_start() and tickscope_sampler_stop(). Both may be called
 * from a native function while a script runs. Stop on the thread that started, before it exits. */
int tickscope_duktape_start(const char* path, uint32_t hertz);
int tickscope_duktape_stop(tickscope_counts* counts);

#ifdef __cplusplus
}
#endif

#endif /* TICKSCOPE_DUKTAPE_H_ */
