/* The hooks through which Duktape calls the adapter. This file is included before duktape.c.
 *
 * The sampling thread only marks a sample as due. Duktape's own thread notices that before its
 * position or stack next changes, and walks its own stack. So there is no signal and no race,
 * and the time of an instruction is charged to that instruction.
 *
 * Duktape's interrupt callback runs too late and too rarely for that, so it is left to the
 * embedder. Instead, the hooks are macros around the interrupt check and a few internal calls. */

#if !defined(DUK_USE_INTERRUPT_COUNTER)
#define DUK_USE_INTERRUPT_COUNTER
#endif

#define TS_THREAD_LOCAL static __thread __attribute__((tls_model("initial-exec")))

static const uint32_t ts_never_due = 0;

TS_THREAD_LOCAL struct {
  const uint32_t* due; /* Points to ts_never_due when off, to save a test. */
  const void* instruction;    /* The one running; NULL if the stack changed since it began. */
  tickscope_sampler* sampler; /* NULL when off. */
} ts_thread = {&ts_never_due, NULL, NULL};

static void ts_take_sample(const void* thread) __attribute__((noinline, cold));
static void ts_forget_buffer(const void* buffer);

static inline void ts_poll(const void* thread) {
  if (__builtin_expect(__atomic_load_n(ts_thread.due, __ATOMIC_RELAXED) != 0, 0))
    ts_take_sample(thread);
}

static inline void ts_before_instruction(const void* thread, const void* instruction) {
  ts_poll(thread);
  ts_thread.instruction = instruction;
}

static inline void ts_before_stack_change(const void* thread) {
  ts_poll(thread);
  ts_thread.instruction = NULL;
}

static inline void ts_set_activity(tickscope_activity activity) {
  if (ts_thread.sampler != NULL) tickscope_set_activity(ts_thread.sampler, activity);
}

/* Hooks the interrupt check before each instruction, which is the only DUK_LIKELY with the text
 * "int_ctr > 0". The compiler evaluates the string comparison, so other uses cost nothing. The
 * two variables below only let those uses compile; in the executor, its own locals shadow them. */
static const void* const thr = NULL;
static const void* const curr_pc = NULL;
#undef DUK_LIKELY
#define DUK_LIKELY(x)                                                                          \
  (__builtin_strcmp(#x, "int_ctr > 0") == 0 ? ts_before_instruction(thr, curr_pc) : (void)0, \
   __builtin_expect((x), 1))

/* Each macro below has the name of a Duktape function, and intercepts the calls of it. It tells
 * a declaration from a call by pasting the first word in the brackets: a type in a declaration,
 * which is only renamed, or a variable in a call, which gets the hook. */
#define duk__call_thread_state_update(first) TS_CALL_##first)
#define TS_CALL_duk_hthread ts_call_thread_state_update(duk_hthread
#define TS_CALL_thr \
  ts_before_stack_change(thr->heap->curr_thread), ts_call_thread_state_update(thr

#define duk__activation_unwind_nofree_norz(first) TS_RETURN_##first)
#define TS_RETURN_duk_hthread ts_activation_unwind(duk_hthread
#define TS_RETURN_thr ts_before_stack_change(thr->heap->curr_thread), ts_activation_unwind(thr

#define duk_free_hbuffer(first, buffer) TS_FREE_##first, buffer)
#define TS_FREE_duk_heap ts_duktape_free_hbuffer(duk_heap
#define TS_FREE_heap ts_free_hbuffer(heap

#define duk_heap_mark_and_sweep(first, flags) TS_COLLECT_##first, flags)
#define TS_COLLECT_duk_heap ts_duktape_mark_and_sweep(duk_heap
#define TS_COLLECT_heap ts_mark_and_sweep(heap
#define TS_COLLECT_thr ts_mark_and_sweep(thr

#define duk_js_compile(first, ...) TS_COMPILE_##first, __VA_ARGS__)
#define TS_COMPILE_duk_hthread ts_duktape_compile(duk_hthread
#define TS_COMPILE_thr ts_compile(thr

/* A throw can leave the compiler without returning to ts_compile(), so it resets the activity. */
#define duk_err_longjmp(first) TS_THROW_##first)
#define TS_THROW_duk_hthread ts_err_longjmp(duk_hthread
#define TS_THROW_thr \
  ts_poll(thr->heap->curr_thread), ts_set_activity(TICKSCOPE_RUNNING), ts_err_longjmp(thr
#define TS_THROW_heap ts_err_longjmp(heap

struct duk_heap;
struct duk_hbuffer;
struct duk_hthread;
static void ts_duktape_free_hbuffer(struct duk_heap* heap, struct duk_hbuffer* buffer);
static void ts_duktape_mark_and_sweep(struct duk_heap* heap, duk_small_uint_t flags);
static void ts_duktape_compile(struct duk_hthread* thread, const duk_uint8_t* source,
                               duk_size_t length, duk_small_uint_t flags);

static void ts_free_hbuffer(struct duk_heap* heap, struct duk_hbuffer* buffer) {
  if (ts_thread.sampler != NULL) ts_forget_buffer(buffer);
  ts_duktape_free_hbuffer(heap, buffer);
}

/* A collection may interrupt the compiler, so the previous activity is restored afterwards. */
static void ts_mark_and_sweep(struct duk_heap* heap, duk_small_uint_t flags) {
  const uint32_t before = ts_thread.sampler != NULL ? ts_thread.sampler->activity : 0;
  ts_set_activity(TICKSCOPE_COLLECTING_GARBAGE);
  ts_duktape_mark_and_sweep(heap, flags);
  ts_set_activity((tickscope_activity)before);
}

static void ts_compile(struct duk_hthread* thread, const duk_uint8_t* source, duk_size_t length,
                       duk_small_uint_t flags) {
  ts_set_activity(TICKSCOPE_COMPILING);
  ts_duktape_compile(thread, source, length, flags);
  ts_set_activity(TICKSCOPE_RUNNING);
}
