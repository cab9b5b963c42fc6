#pragma once

#include <map>
#include <vector>

#include "model/build/profile_builder.h"
#include "probe/v8/wasm_code.h"
#include "probe/v8/wasm_names.h"

namespace tickscope::internal {

// WebAssembly code that has been met in a stack.
struct LiveWasmCode : WasmCode {
  FrameId frame = kNo<FrameId>;
  uint32_t prologue_bytes = 0;
  uint64_t module_serial = 0;  // Tells its module from a later one at the same address.
  Micros checked = 0;

  // These remember what WasmReader has worked out, by offset in the code.
  HashMap<uint32_t, bool> is_return;
  HashMap<uint32_t, std::vector<FrameId>> calls;
};

// Finds, names and remembers WebAssembly code. V8 frees code and modules, so what is remembered is
// checked again when it is used after a while. The pointers that it returns are valid until the
// next search.
class WasmReader {
 public:
  // The arguments must outlive it.
  WasmReader(const Heap& heap, AddressSpace& space, ProfileBuilder& builder)
      : process_(heap.process()), finder_(heap, space), builder_(builder) {}

  // Call before each stack, with the time at which it is read.
  void SetTime(Micros now);

  // The code around an address, or null. FindKnown() looks only at the code that has been found
  // before, which costs next to nothing.
  LiveWasmCode* Find(uint64_t address);
  LiveWasmCode* FindKnown(uint64_t address);

  // The frames at a call in a function, innermost first, with those of inlined functions. V8 does
  // not say where most other instructions came from, so they have only the code's own frame.
  const std::vector<FrameId>& FramesAtCall(LiveWasmCode& code, uint64_t address);

  // Whether the frame pointer may be the caller's at this instruction. `is_call` says that the
  // address is the last byte of a call, and not the first of an instruction that is about to run.
  bool MayLackFrame(LiveWasmCode& code, uint64_t address, bool is_call);

  // "(WebAssembly)", which stands for any function that cannot be named.
  FrameId UnnamedFrame();

 private:
  struct Module {
    WasmCodeFinder::WireBytes bytes;
    size_t fingerprint = 0;
    WasmNames names;
    uint64_t serial = 0;
    Micros checked = 0;
  };

  const Module* ModuleAt(uint64_t address);
  size_t FingerprintOf(WasmCodeFinder::WireBytes bytes) const;
  bool IsUnchanged(LiveWasmCode& code);
  FrameId FunctionFrame(const Module* module, uint32_t index, Tier tier, bool is_inlined);

  const ProcessImage& process_;
  WasmCodeFinder finder_;
  ProfileBuilder& builder_;
  Micros now_ = 0;
  std::map<uint64_t, LiveWasmCode> by_end_;
  HashMap<uint64_t, Micros> fruitless_searches_;  // When each was made, by its address.
  std::map<uint64_t, Module> modules_;            // By the address of their NativeModule.
  uint64_t modules_read_ = 0;
  size_t remembered_bytes_ = 0;  // An estimate, which only grows until all is forgotten.
};

}  // namespace tickscope::internal
