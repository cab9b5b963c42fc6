#include "probe/v8/wasm_reader.h"

#include <algorithm>

namespace tickscope::internal {
namespace {

// Generous guesses at the memory that it takes to remember things.
constexpr size_t kBytesPerModule = 1024, kBytesPerCode = 512, kBytesPerOffset = 64;

// The length of the instructions that make the frame pointer lead to a new frame, given the first
// bytes of the code. TurboFan pushes and sets that register. Liftoff loads the function's index,
// which takes fewer bytes if it is 0, and calls a builtin to do it.
uint32_t PrologueBytes(std::string_view first) {
  if (first.starts_with("\x41\xbc")) return 11;     // mov r12d, INDEX; call
  if (first.starts_with("\x45\x33\xe4")) return 8;  // xor r12d, r12d; call
  return 4;                                         // push rbp; mov rbp, rsp
}

}  // namespace

void WasmReader::SetTime(Micros now) {
  constexpr size_t kMostBytes = 128 << 20, kMostSearches = 20'000;
  now_ = now;
  if (fruitless_searches_.size() > kMostSearches) fruitless_searches_.clear();
  if (remembered_bytes_ <= kMostBytes) return;
  by_end_.clear();
  modules_.clear();
  remembered_bytes_ = 0;
}

LiveWasmCode* WasmReader::FindKnown(uint64_t address) {
  const auto known = by_end_.upper_bound(address);
  if (known == by_end_.end() || !known->second.Contains(address)) return nullptr;
  if (IsUnchanged(known->second)) return &known->second;
  by_end_.erase(known);
  return nullptr;
}

LiveWasmCode* WasmReader::Find(uint64_t address) {
  constexpr Micros kTimeBetweenSearches = 5000;
  if (LiveWasmCode* known = FindKnown(address)) return known;
  if (const auto last = fruitless_searches_.find(address);
      last != fruitless_searches_.end() && now_ - last->second < kTimeBetweenSearches)
    return nullptr;
  const std::optional<WasmCode> found = finder_.Find(address);
  if (!found) {
    fruitless_searches_[address] = now_;
    return nullptr;
  }
  LiveWasmCode code{*found};
  code.checked = now_;
  code.prologue_bytes = PrologueBytes(process_.Bytes(code.start, 3).value_or(""));
  if (code.kind == WasmCode::Kind::kFunction) {
    const Module* module = ModuleAt(code.module);
    code.module_serial = module != nullptr ? module->serial : 0;
    code.frame = FunctionFrame(module, code.function_index, code.tier, /*is_inlined=*/false);
  } else {
    const char* name = code.kind == WasmCode::Kind::kWrapper ? "(WebAssembly wrapper)"
                                                             : "(WebAssembly jump table)";
    code.frame = builder_.InternFrame({.code = builder_.InternCode(FunctionKind::kBuiltin, name)});
  }
  if (finder_.Read(code.object) != found) return nullptr;
  const uint64_t end = code.start + code.size_bytes;
  auto overlapped = by_end_.upper_bound(code.start);
  while (overlapped != by_end_.end() && overlapped->second.start < end)
    overlapped = by_end_.erase(overlapped);
  remembered_bytes_ += kBytesPerCode;
  return &by_end_.insert_or_assign(end, std::move(code)).first->second;
}

// Freeing an object overwrites its first words with the allocator's own, so dead code differs too.
bool WasmReader::IsUnchanged(LiveWasmCode& code) {
  if (now_ - code.checked <= kTrustedTime) return true;
  if (finder_.Read(code.object) != static_cast<const WasmCode&>(code)) return false;
  if (code.kind == WasmCode::Kind::kFunction) {
    const Module* module = ModuleAt(code.module);
    if (module == nullptr || module->serial != code.module_serial) return false;
  }
  code.checked = now_;
  return true;
}

// A new module may get all the addresses of a freed one, so only the contents tell them apart. The
// exports are near the start of a module, and the names are near its end.
size_t WasmReader::FingerprintOf(WasmCodeFinder::WireBytes bytes) const {
  const auto size = static_cast<size_t>(std::min<uint64_t>(bytes.size, 4096));
  return std::hash<std::string>()(
      process_.Bytes(bytes.start, size).value_or("") +
      process_.Bytes(bytes.start + bytes.size - size, size).value_or(""));
}

const WasmReader::Module* WasmReader::ModuleAt(uint64_t address) {
  if (const auto known = modules_.find(address); known != modules_.end()) {
    Module& module = known->second;
    if (now_ - module.checked <= kTrustedTime) return &module;
    module.checked = now_;
    if (finder_.WireBytesThrough(module.bytes.member) == module.bytes &&
        FingerprintOf(module.bytes) == module.fingerprint)
      return &module;
    modules_.erase(known);
  }
  const std::optional<WasmCodeFinder::WireBytes> bytes = finder_.WireBytesOf(address);
  if (!bytes) return nullptr;
  const size_t fingerprint = FingerprintOf(*bytes);
  // A module that cannot be parsed is remembered as one without functions, so that it is read once.
  WasmNames names = WasmNames::Read(bytes->size, [&](uint64_t offset, size_t size) {
                      return process_.Bytes(bytes->start + offset, size);
                    }).value_or(WasmNames());
  if (FingerprintOf(*bytes) != fingerprint) return nullptr;
  remembered_bytes_ += kBytesPerModule + names.size_bytes();
  return &(modules_[address] = {*bytes, fingerprint, std::move(names), ++modules_read_, now_});
}

FrameId WasmReader::FunctionFrame(const Module* module, uint32_t index, Tier tier,
                                  bool is_inlined) {
  const std::optional<std::string> name =
      module != nullptr ? module->names.NameOf(index) : std::nullopt;
  if (!name) return UnnamedFrame();
  const FunctionId function = builder_.InternFunction(FunctionKind::kWasm, *name);
  return builder_.InternFrame(
      {.code = builder_.InternCode(function, tier, kNo<ScriptId>), .is_inlined = is_inlined});
}

FrameId WasmReader::UnnamedFrame() {
  return builder_.InternFrame({.code = builder_.InternCode(FunctionKind::kWasm, "(WebAssembly)")});
}

const std::vector<FrameId>& WasmReader::FramesAtCall(LiveWasmCode& code, uint64_t address) {
  constexpr size_t kDeepest = 256;  // A damaged table may hold a cycle.
  const auto offset = static_cast<uint32_t>(address - code.start);
  std::vector<FrameId>& frames = code.calls[offset];
  if (!frames.empty()) return frames;
  remembered_bytes_ += kBytesPerOffset;
  if (code.inlinings_bytes != 0) {
    const Module* module = ModuleAt(code.module);
    const PositionTable table = finder_.PositionsOf(code).value_or(PositionTable());
    const bool is_intact = module != nullptr && module->serial == code.module_serial &&
                           finder_.Read(code.object) == static_cast<const WasmCode&>(code);
    const PositionTable::Inlining* call =
        table.FindInlining(table.At(offset).value_or(PositionTable::Position()).inlining_id);
    for (; is_intact && call != nullptr && frames.size() < kDeepest;
         call = table.FindInlining(call->call.inlining_id))
      frames.push_back(FunctionFrame(module, call->function, code.tier, /*is_inlined=*/true));
  }
  frames.push_back(code.frame);
  return frames;
}

bool WasmReader::MayLackFrame(LiveWasmCode& code, uint64_t address, bool is_call) {
  constexpr uint8_t kReturn = 0xc3, kReturnAndPop = 0xc2;
  const auto offset = static_cast<uint32_t>(address - code.start);
  if (code.kind == WasmCode::Kind::kJumpTable || offset < code.prologue_bytes) return true;
  if (is_call) return false;
  // Code takes its frame down just before it returns.
  const auto [at, is_new] = code.is_return.try_emplace(offset);
  if (is_new) {
    remembered_bytes_ += kBytesPerOffset;
    const uint8_t opcode = process_.Load<uint8_t>(address).value_or(0);
    at.value() = opcode == kReturn || opcode == kReturnAndPop;
  }
  return at->second;
}

}  // namespace tickscope::internal
