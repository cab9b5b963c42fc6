/* Hands Duktape's call stack to the sampler, from Duktape's own thread. */

/* The offset of the instruction that an activation is running, or -1 if it has run none: the
 * cost of setting up a call belongs to the caller's instruction. */
static ptrdiff_t ts_running_offset(duk_hthread* thread, duk_activation* activation, int is_top) {
  duk_hcompfunc* function = (duk_hcompfunc*)DUK_ACT_GET_FUNC(activation);
  const duk_instr_t* start = DUK_HCOMPFUNC_GET_CODE_BASE(thread->heap, function);
  const duk_instr_t* end = DUK_HCOMPFUNC_GET_CODE_END(thread->heap, function);
  const duk_instr_t* next = activation->curr_pc;
  if (is_top) {
    const uintptr_t running = (uintptr_t)ts_thread.instruction;
    if (running >= (uintptr_t)start && running < (uintptr_t)end)
      return (const duk_instr_t*)ts_thread.instruction - start;
    if (thread->ptr_curr_pc != NULL) next = *thread->ptr_curr_pc;
  }
  return (uintptr_t)next > (uintptr_t)start && (uintptr_t)next <= (uintptr_t)end ? next - 1 - start
                                                                                 : -1;
}

static void ts_take_sample(const void* current_thread) {
  const int saved_errno = errno; /* A native function may be about to read it. */
  tickscope_frame frames[TICKSCOPE_MAX_FRAMES];
  size_t count = 0;
  int is_top = 1;
  /* A coroutine's stack continues in the coroutine that resumed it. */
  for (duk_hthread* thread = (duk_hthread*)(uintptr_t)current_thread; thread != NULL;
       thread = thread->resumer) {
    for (duk_activation* activation = thread->callstack_curr;
         activation != NULL && count < TICKSCOPE_MAX_FRAMES;
         activation = activation->parent, is_top = 0) {
      duk_hobject* function = DUK_ACT_GET_FUNC(activation);
      const int is_script = function != NULL && DUK_HOBJECT_IS_COMPFUNC(function);
      const ptrdiff_t offset = is_script ? ts_running_offset(thread, activation, is_top) : 0;
      if (offset < 0) continue;
      frames[count].block = is_script ? ts_script_block(thread->heap, (duk_hcompfunc*)function)
                                      : ts_native_block(thread->heap, function);
      frames[count++].offset = (uint32_t)offset;
    }
  }
  tickscope_hand_over(ts_thread.sampler, frames, count);
  errno = saved_errno;
}
