#include "probe/process_probe.h"

namespace tickscope::internal {
namespace {

Binary& FindV8(AddressSpace& space) {
  Binary* binary = space.FindExporter(kV8ConstantPrefix);
  if (binary == nullptr)
    throw Error(
        "it is not a Node for x86-64, or its program cannot be read, so its layout is unknown");
  return *binary;
}

}  // namespace

ProcessProbe::ProcessProbe(std::unique_ptr<ProcessImage> image, BinaryCache& binaries)
    : image_(std::move(image)),
      space_(*image_, binaries),
      v8_(FindV8(space_)),
      layout_(ReadV8Layout(v8_)),
      heap_(*image_, layout_) {
  // The two symbols are the builtins' code and its size, whose name only adds a word.
  uint64_t start = 0;
  std::string_view size;
  for (const RawSymbol& symbol : v8_.SymbolsStarting("v8_Default_embedded_blob_code_")) {
    if (symbol.name.ends_with("code_")) start = symbol.start;
    if (symbol.name.ends_with("size_")) size = v8_.ContentsOf({symbol.start, 4});
  }
  if (start != 0 && !size.empty()) space_.ExpectCopies(v8_, start, ByteReader(size).U32(0));
}

uint64_t ProcessProbe::FindTickHandler() {
  const std::optional<RawSymbol> handler =
      v8_.FindSymbol("_ZN2v87sampler13SignalHandler20HandleProfilerSignalE");
  return handler ? space_.RunningAddress(v8_, handler->start) : 0;
}

// The handler's third argument points to a ucontext_t, which the kernel put on the stack.
std::optional<ThreadSnapshot> BeforeSignal(const ThreadSnapshot& in_handler) {
  constexpr uint64_t kRegistersOffset = 40;
  constexpr std::array<uint8_t, kRegisterCount> kOrder = {8, 9, 10, 11, 12, 13, 14, 15, 5,
                                                          4, 6, 3,  1,  0,  2,  7,  16};
  const ByteReader stack(in_handler.stack);
  const uint64_t saved = in_handler.registers[kRdx] + kRegistersOffset - in_handler.registers[kRsp];
  if (saved > stack.size() || stack.size() - saved < 8 * kOrder.size()) return std::nullopt;
  ThreadSnapshot before;
  for (size_t i = 0; i < kOrder.size(); ++i) before.registers[kOrder[i]] = stack.U64(saved + 8 * i);
  const uint64_t depth = before.registers[kRsp] - in_handler.registers[kRsp];
  if (depth > stack.size()) return std::nullopt;
  before.stack = in_handler.stack.substr(depth);
  return before;
}

}  // namespace tickscope::internal
