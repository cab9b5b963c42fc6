#include "probe/v8/wasm_reader.h"

namespace tickscope::internal {

FrameId WasmReader::FrameAt(uint64_t /*address*/, Tagged /*instance*/, Micros /*now*/) {
  return builder_.InternFrame({.code = builder_.InternCode(FunctionKind::kWasm, "(WebAssembly)")});
}

}  // namespace tickscope::internal
