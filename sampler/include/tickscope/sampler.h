/* A sampling profiler for bytecode interpreters. It writes a log that every tickscope command
 * reads. docs/embedding.md is the guide. C99 or C++, with GCC or Clang.
 *
 * One sampler follows one interpreter thread. The inline functions and tickscope_hand_over() are
 * for that thread alone; they never allocate, lock or wait, and may be used whether or not the
 * sampler is started. Any thread may call the others. All strings are UTF-8 and are copied.
 *
 * Structs may grow at their end, where 0 keeps the old meaning: set all of one to 0 before you fill
 * it in. Compile against the header of the library that you link. */
#ifndef TICKSCOPE_SAMPLER_H_
#define TICKSCOPE_SAMPLER_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming,google-readability-casting) */

typedef struct tickscope_sampler tickscope_sampler;

/* Identifies a block (the bytecode of one function) or a host function (native code that the
 * interpreter calls). Ids are never reused. */
typedef uint32_t tickscope_block;

enum {
  TICKSCOPE_NO_BLOCK = 0,
  TICKSCOPE_ANY_HOST_FUNCTION = 1, /* For host calls that you do not care to name. */
  TICKSCOPE_MAX_FRAMES = 256       /* A sample keeps this many of the innermost frames. */
};

typedef struct tickscope_instruction {
  uint32_t offset;      /* In any unit, such as bytes or instructions; below the block's size. */
  uint32_t opcode;      /* As given to tickscope_add_opcode(). */
  uint32_t line;        /* From 1; 0 if not known. */
  const char* operands; /* For the listing; may be NULL. */
} tickscope_instruction;

typedef struct tickscope_block_info {
  const char* name;                          /* NULL or empty for an anonymous function. */
  const char* file;                          /* May be NULL. */
  uint32_t line;                             /* Where it is defined, from 1; 0 if not known. */
  uint32_t size;                             /* Offsets are below this, which is below 2^31. */
  const tickscope_instruction* instructions; /* Listing and line table, by rising offset. */
  size_t instruction_count;                  /* May be 0. */
} tickscope_block_info;

typedef enum tickscope_activity {
  TICKSCOPE_RUNNING,
  TICKSCOPE_COLLECTING_GARBAGE,
  TICKSCOPE_COMPILING,
  TICKSCOPE_IDLE /* An empty stack counts as idle too. */
} tickscope_activity;

typedef struct tickscope_counts {
  uint64_t taken; /* Samples taken, including idle ones. */
  uint64_t lost;  /* Due but not taken, mostly because the sampling thread got no processor. */
} tickscope_counts;

/* ---- Setting up ---- */

/* The inline functions compile the sampler's memory layout into your program. The suffix of this
 * name changes with that layout, so a header and a library that disagree fail to link. */
#define tickscope_sampler_create tickscope_sampler_create_v1

/* `engine` is shown in reports, such as "MyVM 1.2". Returns NULL if memory runs out. */
tickscope_sampler* tickscope_sampler_create(const char* engine);

/* Frees the sampler, and stops it first if it is running. No other thread may be using it.
 * Accepts NULL. */
void tickscope_sampler_destroy(tickscope_sampler* sampler);

/* Names an opcode, before the first block that uses it. Returns 0 or an errno value. */
int tickscope_add_opcode(tickscope_sampler* sampler, uint32_t opcode, const char* name);

/* These return TICKSCOPE_NO_BLOCK if the description is invalid or memory runs out. */
tickscope_block tickscope_add_block(tickscope_sampler* sampler, const tickscope_block_info* info);
tickscope_block tickscope_add_host_function(tickscope_sampler* sampler, const char* name);

/* Frees what the sampler knows of a block that will not run again. Its samples are kept. The
 * sampler holds no pointer into your memory, so you may free the block before or after. */
void tickscope_retire_block(tickscope_sampler* sampler, tickscope_block block);

/* Starts a thread that samples `hertz` times a second (1 to 100,000) into a new file. Returns 0,
 * EINVAL, EBUSY if already started, or the errno value of the failure. */
int tickscope_sampler_start(tickscope_sampler* sampler, const char* path, uint32_t hertz);

/* Ends the thread and the log; the sampler may then be started again. `counts` may be NULL.
 * Returns 0, EINVAL if it was not started, or the errno value of the first failed write. */
int tickscope_sampler_stop(tickscope_sampler* sampler, tickscope_counts* counts);

/* ---- Publishing the position ---- */

/* Says that the instruction at `offset` in `block` is about to run. Costs one relaxed 64-bit
 * store. */
static inline void tickscope_at(tickscope_sampler* sampler, tickscope_block block, uint32_t offset);

/* A call begins: the current position becomes a caller. */
static inline void tickscope_enter(tickscope_sampler* sampler);

/* A call returns: its caller becomes the current position again. */
static inline void tickscope_leave(tickscope_sampler* sampler);

/* Says that the current instruction calls host code. Reports show the time until
 * tickscope_leave() as that instruction's time "in call". */
static inline void tickscope_enter_host(tickscope_sampler* sampler, tickscope_block function);

/* For exceptions: save tickscope_depth() on entering a try block, and pass it to
 * tickscope_unwind() when that block catches an exception. */
static inline uint32_t tickscope_depth(const tickscope_sampler* sampler);
static inline void tickscope_unwind(tickscope_sampler* sampler, uint32_t depth);

static inline void tickscope_set_activity(tickscope_sampler* sampler, tickscope_activity activity);

/* ---- Or handing samples over, for an engine that walks its own stack ---- */

typedef struct tickscope_frame {
  tickscope_block block;
  uint32_t offset; /* Of the running instruction; in a caller, that is the call. */
} tickscope_frame;

/* Like tickscope_sampler_start(), but the thread only marks samples as due. The engine must poll
 * tickscope_sample_is_due(), and answer with tickscope_hand_over(). */
int tickscope_sampler_start_polled(tickscope_sampler* sampler, const char* path, uint32_t hertz);

/* Call this after each instruction, before the position changes, and before a host call ends.
 * Costs one relaxed load. */
static inline int tickscope_sample_is_due(const tickscope_sampler* sampler);

/* Gives the stack, innermost frame first, for all samples that are due. */
void tickscope_hand_over(tickscope_sampler* sampler, const tickscope_frame* frames, size_t count);

/* ---- The rest is private, and may change in any release ---- */

enum { TICKSCOPE_PRIVATE_DEPTH = 1 << 14, TICKSCOPE_PRIVATE_HISTORY = 1 << 10 };

/* A position is a block in the high half of a word and an offset in the low half.
 *
 * The sampling thread never makes the interpreter wait. Nor does it wait for the stack to stop
 * changing, which would bias samples towards long calls. Instead it reads `top` and `position`,
 * copies `callers` even if they are changing, and then uses `history` to undo in its copy the
 * calls that were made meanwhile. */
struct tickscope_sampler {
  uint64_t position;
  uint64_t top; /* Calls so far << 32 | depth << 1 | whether `position` is being replaced. */
  uint32_t activity;
  uint32_t due;
  uint64_t callers[TICKSCOPE_PRIVATE_DEPTH];
  struct {
    uint64_t depth;
    uint64_t caller;
  } history[TICKSCOPE_PRIVATE_HISTORY]; /* What each of the latest calls overwrote. */
};

#define TICKSCOPE_GET(field) __atomic_load_n(&sampler->field, __ATOMIC_RELAXED)
#define TICKSCOPE_PUT(field, value) __atomic_store_n(&sampler->field, value, __ATOMIC_RELEASE)

static inline void tickscope_at(tickscope_sampler* sampler, tickscope_block block,
                                uint32_t offset) {
  __atomic_store_n(&sampler->position, (uint64_t)block << 32 | offset, __ATOMIC_RELAXED);
}

static inline uint32_t tickscope_depth(const tickscope_sampler* sampler) {
  return (uint32_t)TICKSCOPE_GET(top) >> 1;
}

static inline void tickscope_enter(tickscope_sampler* sampler) {
  uint64_t top = TICKSCOPE_GET(top);
  const uint32_t depth = (uint32_t)top >> 1;
  if (depth < TICKSCOPE_PRIVATE_DEPTH) {
    const uint64_t call = (top >> 32) % TICKSCOPE_PRIVATE_HISTORY;
    TICKSCOPE_PUT(history[call].depth, depth);
    TICKSCOPE_PUT(history[call].caller, TICKSCOPE_GET(callers[depth]));
    top += (uint64_t)1 << 32;
    TICKSCOPE_PUT(top, top);
    TICKSCOPE_PUT(callers[depth], TICKSCOPE_GET(position));
  }
  TICKSCOPE_PUT(top, top + 3);
  TICKSCOPE_PUT(position, 0);
  TICKSCOPE_PUT(top, top + 2);
}

static inline void tickscope_unwind(tickscope_sampler* sampler, uint32_t depth) {
  const uint64_t top = TICKSCOPE_GET(top);
  if (depth >= (uint32_t)top >> 1) return;
  TICKSCOPE_PUT(top, top | 1);
  TICKSCOPE_PUT(position, depth < TICKSCOPE_PRIVATE_DEPTH ? TICKSCOPE_GET(callers[depth]) : 0);
  TICKSCOPE_PUT(top, top >> 32 << 32 | depth << 1);
}

static inline void tickscope_leave(tickscope_sampler* sampler) {
  tickscope_unwind(sampler, tickscope_depth(sampler) - 1);
}

static inline void tickscope_enter_host(tickscope_sampler* sampler, tickscope_block function) {
  tickscope_enter(sampler);
  tickscope_at(sampler, function, 0);
}

static inline void tickscope_set_activity(tickscope_sampler* sampler, tickscope_activity activity) {
  TICKSCOPE_PUT(activity, (uint32_t)activity);
}

static inline int tickscope_sample_is_due(const tickscope_sampler* sampler) {
  return TICKSCOPE_GET(due) != 0;
}

#undef TICKSCOPE_GET
#undef TICKSCOPE_PUT

/* NOLINTEND(readability-identifier-naming,google-readability-casting) */

#ifdef __cplusplus
}
#endif

#endif /* TICKSCOPE_SAMPLER_H_ */
