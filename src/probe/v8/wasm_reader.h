#pragma once

#include "model/build/profile_builder.h"
#include "probe/v8/heap.h"

namespace tickscope::internal {

// Names the WebAssembly functions of one isolate. Their code is not on V8's heap.
class WasmReader {
 public:
  // Both arguments must outlive it.
  WasmReader(const Heap& heap, ProfileBuilder& builder) : heap_(heap), builder_(builder) {}

  // The frame for an address in the code of a function of `instance`, which is what a WebAssembly
  // frame keeps in place of a closure. A function that cannot be named is "(WebAssembly)".
  FrameId FrameAt(uint64_t address, Tagged instance, Micros now);

 private:
  [[maybe_unused]] const Heap& heap_;
  ProfileBuilder& builder_;
};

}  // namespace tickscope::internal
