// The steps of StackWalker through WebAssembly.

#include "probe/stack_walker.h"

namespace tickscope::internal {

bool StackWalker::StepOverWasm(LiveWasmCode& code, StackCursor& cursor) {
  const bool is_function = code.kind == WasmCode::Kind::kFunction;
  if (cursor.is_innermost()) {
    stack_.frames.push_back(code.frame);
  } else if (is_function) {
    const std::vector<FrameId>& frames = wasm_.FramesAtCall(code, cursor.address());
    stack_.frames.insert(stack_.frames.end(), frames.begin(), frames.end());
  }
  stack_.has_script |= is_function;
  if (!wasm_.MayLackFrame(code, cursor.address(), !cursor.is_innermost()))
    return cursor.LeaveFrame();
  // Without a frame, at most one word has been pushed since the return address: the caller's frame
  // pointer, or the index of a function that is yet to be compiled.
  for (const uint64_t slot : {cursor.stack_pointer(), cursor.stack_pointer() + 8}) {
    if (process_.space().LocateKnown(cursor.WordAt(slot).value_or(0)).is_code)
      return cursor.ReturnThrough(slot, cursor.frame_pointer());
  }
  return cursor.LeaveFrame();
}

bool StackWalker::StepOverUnnamedWasm(StackCursor& cursor) {
  stack_.frames.push_back(wasm_.UnnamedFrame());
  stack_.has_script = true;
  return cursor.LeaveFrame();
}

// Leaves code that has no frame of its own, when the frame pointer leads to a WebAssembly frame.
// Only the return address says which function that frame belongs to.
bool StackWalker::ReturnToWasm(StackCursor& cursor) {
  constexpr uint64_t kMostBytesPushed = 512;
  const uint64_t frame_bytes = cursor.frame_pointer().value_or(0) - cursor.stack_pointer();
  for (uint64_t offset = 0; offset < std::min(frame_bytes, kMostBytesPushed); offset += 8) {
    const uint64_t slot = cursor.stack_pointer() + offset;
    const uint64_t address = cursor.WordAt(slot).value_or(0) - 1;
    const AddressSpace::Place place = process_.space().LocateKnown(address);
    if (place.is_code && place.path.empty() && wasm_.Find(address) != nullptr)
      return cursor.ReturnThrough(slot, cursor.frame_pointer());
  }
  // The builtin that makes Liftoff's frames holds the return address in a register while it pushes
  // three words. The function has not begun then, so the builtin is shown under its caller.
  constexpr uint64_t kUnfinishedFrameBytes = 24;
  return frame_bytes <= kUnfinishedFrameBytes ? cursor.LeaveFrame() : StepOverUnnamedWasm(cursor);
}

// The wrapper through which JavaScript calls an export has a frame like that of a script function.
bool StackWalker::IsWasmExport(Tagged closure) const {
  constexpr int kSharedData = 8;
  const Heap& heap = process_.heap();
  return heap.TypeOf(heap.Field(functions_.SharedOf(closure), kSharedData)) ==
         heap.layout().wasm_export_type;
}

}  // namespace tickscope::internal
