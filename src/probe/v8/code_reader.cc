#include "probe/v8/code_reader.h"

#include <algorithm>

#include "probe/v8/tables.h"

namespace tickscope::internal {
namespace {

constexpr int kSharedData = 8;  // A SharedFunctionInfo's bytecode, or an object that leads to it.

uint32_t HalfAt(const std::vector<Tagged>& words, int offset) {
  return static_cast<uint32_t>(words[offset / 8] >> (offset % 8 * 8));
}

}  // namespace

void CodeReader::SetTime(Micros now) {
  constexpr size_t kMostRemembered = 20'000;
  now_ = now;
  if (by_end_.size() > kMostRemembered)
    std::erase_if(by_end_,
                  [&](const auto& entry) { return now - entry.second.checked > kTrustedTime; });
  if (fruitless_searches_.size() > kMostRemembered) fruitless_searches_.clear();
}

std::vector<Tagged> CodeReader::FingerprintOf(Tagged object, bool is_bytecode) const {
  const V8Layout& layout = heap_.layout();
  std::vector<Tagged> words = heap_.Words(object, is_bytecode ? 6 : 8);
  if (words.empty()) return {};
  if (is_bytecode) return words;
  return {words[0],
          words[layout.code.deoptimization_data / 8],
          words[layout.code.positions / 8],
          words[layout.code.start / 8],
          HalfAt(words, layout.code.size),
          HalfAt(words, layout.code.flags) & 15};
}

// Dead code keeps its contents until they are overwritten. So machine code must also still be the
// owner of its instructions, whose header points to it.
bool CodeReader::IsUnchanged(LiveCode& code) {
  if (code.checked >= trusted_from_ && now_ - code.checked <= kTrustedTime) return true;
  const bool is_bytecode = code.tier == Tier::kInterpreted;
  if (FingerprintOf(code.object, is_bytecode) != code.fingerprint) return false;
  if (!is_bytecode && heap_.Field(code.instructions, 8) != code.object) return false;
  // Functions of one shape that replace each other can come to have all the same addresses.
  if (code.function &&
      (functions_.Read(code.shared) != code.function || !IsCodeOf(code, code.shared)))
    return false;
  code.checked = now_;
  return true;
}

LiveCode* CodeReader::FindMachineCode(uint64_t address) {
  constexpr Micros kTimeBetweenSearches = 5000;
  if (const auto known = by_end_.upper_bound(address); known != by_end_.end() &&
                                                       known->second.start <= address &&
                                                       known->second.tier != Tier::kInterpreted) {
    if (IsUnchanged(known->second)) return &known->second;
    by_end_.erase(known);
  }
  if (const auto last = fruitless_searches_.find(address >> 12);
      last != fruitless_searches_.end() && now_ - last->second < kTimeBetweenSearches)
    return nullptr;
  std::optional<LiveCode> code = SearchBackFrom(address);
  if (!code) {
    fruitless_searches_[address >> 12] = now_;
    return nullptr;
  }
  if (code->kind == LiveCode::Kind::kScript &&
      !(code->tier == Tier::kBaseline ? ReadBaseline(*code) : ReadOptimized(*code)))
    return nullptr;
  if (FingerprintOf(code->object, false) != code->fingerprint) return nullptr;
  const uint64_t end = code->start + code->size;
  auto overlapped = by_end_.upper_bound(code->start);
  while (overlapped != by_end_.end() && overlapped->second.start < end)
    overlapped = by_end_.erase(overlapped);
  return &by_end_.insert_or_assign(end, std::move(*code)).first->second;
}

LiveCode* CodeReader::Recheck(LiveCode& code, uint64_t address, Tagged closure) {
  const Tagged shared = IsObject(closure) ? functions_.SharedOf(closure) : kNoValue;
  code.checked = trusted_from_ - 1;
  if (shared != kNoValue && IsCodeOf(code, shared)) by_end_.erase(code.start + code.size);
  return FindMachineCode(address);
}

// Instructions follow a short header, whose second word is the Code that describes them. A header
// is the first aligned pair of words, going back, whose Code points to just behind it.
std::optional<LiveCode> CodeReader::SearchBackFrom(uint64_t address) const {
  constexpr uint64_t kAlignment = 16, kBlockBytes = 4096, kLongestCode = 1 << 20,
                     kLongestHeader = 128;
  std::array<Tagged, kBlockBytes / 8> words;
  for (uint64_t block = address / kBlockBytes * kBlockBytes; block + kLongestCode > address;
       block -= kBlockBytes) {
    if (heap_.process().Read(block, words.data(), kBlockBytes) != kBlockBytes) break;
    for (uint64_t at = kBlockBytes; at != 0;) {
      at -= kAlignment;
      if (block + at > address || !IsObject(words[at / 8]) || !IsObject(words[at / 8 + 1]))
        continue;
      std::optional<LiveCode> code = ReadHeader(words[at / 8 + 1]);
      if (!code || code->start - (block + at) > kLongestHeader) continue;
      code->instructions = block + at + 1;
      return address - code->start < code->size ? std::move(code) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::optional<LiveCode> CodeReader::ReadHeader(Tagged object) const {
  const V8Layout& layout = heap_.layout();
  if (heap_.TypeOf(object) != layout.type.code) return std::nullopt;
  LiveCode code{.object = object, .fingerprint = FingerprintOf(object, false), .checked = now_};
  if (code.fingerprint.empty()) return std::nullopt;
  code.start = code.fingerprint[3];
  code.size = code.fingerprint[4];
  const auto kind = static_cast<int>(code.fingerprint[5]);
  if (kind == layout.regexp_kind) code.kind = LiveCode::Kind::kRegExp;
  if (kind >= layout.baseline_kind && kind <= layout.baseline_kind + 2) {
    code.kind = LiveCode::Kind::kScript;
    code.tier =
        std::array{Tier::kBaseline, Tier::kMidTier, Tier::kOptimized}[kind - layout.baseline_kind];
  }
  return code;
}

// From V8 12, optimised code refers to functions through small wrappers.
Tagged CodeReader::Unwrap(Tagged shared) const {
  return heap_.TypeOf(shared) == heap_.layout().type.shared_function ? shared
                                                                     : heap_.Field(shared, 8);
}

std::optional<LiveFunction> CodeReader::ReadScripted(Tagged shared) {
  const std::optional<LiveFunction> function = functions_.Read(shared);
  return function && function->script != nullptr ? function : std::nullopt;
}

bool CodeReader::ReadOptimized(LiveCode& code) {
  const V8Layout& layout = heap_.layout();
  const Tagged data = heap_.Field(code.object, layout.code.deoptimization_data);
  // Code that can never be deoptimised has no such data. Claim() then finds its function.
  code.shared = Unwrap(heap_.Element(data, layout.deoptimization.shared));
  code.function = ReadScripted(code.shared);
  ++discovery_count_;
  const std::optional<std::string> table =
      heap_.Bytes(heap_.Field(code.object, layout.code.positions));
  std::optional<PositionEntries> entries = DecodePositions(table.value_or(""), layout);
  if (!entries) return false;
  auto inlinings = DecodeInlinings(
      heap_.Bytes(heap_.Element(data, layout.deoptimization.inlinings)).value_or(""));
  code.positions = PositionTable(std::move(*entries), std::move(inlinings));
  if (code.tier == Tier::kMidTier) code.positions.DoubtPeeledLoops();
  return true;
}

PositionTable CodeReader::PositionsOfBytecode(Tagged array) const {
  const std::optional<std::string> table =
      heap_.Bytes(heap_.Field(array, heap_.layout().bytecode.positions));
  return {DecodePositions(table.value_or(""), heap_.layout()).value_or(PositionEntries()), {}};
}

bool CodeReader::ReadBaseline(LiveCode& code) const {
  const V8Layout& layout = heap_.layout();
  Tagged array = heap_.Field(code.object, layout.code.deoptimization_data);
  if (heap_.TypeOf(array) == layout.type.interpreter_data) array = heap_.Field(array, 8);
  if (heap_.TypeOf(array) != layout.type.bytecode_array) return false;
  const std::optional<std::string> bytecode = heap_.Bytes(array, layout.bytecode.first_bytecode);
  const std::optional<std::string> lengths =
      heap_.Bytes(heap_.Field(code.object, layout.code.positions));
  auto entries = bytecode && lengths
                     ? PlaceBaselineCode(*lengths, *bytecode, PositionsOfBytecode(array), layout)
                     : std::nullopt;
  code.positions = PositionTable(std::move(entries).value_or(PositionEntries()), {});
  return true;
}

LiveCode* CodeReader::FindBytecode(Tagged array) {
  if (const auto known = by_end_.find(array);
      known != by_end_.end() && known->second.object == array && IsUnchanged(known->second))
    return &known->second;
  if (heap_.TypeOf(array) != heap_.layout().type.bytecode_array) return nullptr;
  LiveCode code{.kind = LiveCode::Kind::kScript,
                .tier = Tier::kInterpreted,
                .object = array,
                .start = array,
                .positions = PositionsOfBytecode(array),
                .fingerprint = FingerprintOf(array, true),
                .checked = now_};
  if (code.fingerprint.empty()) return nullptr;
  code.size = SmallInteger(code.fingerprint[1]).value_or(0);
  return &by_end_.insert_or_assign(array, std::move(code)).first->second;
}

// A function points to its baseline code if it has any, and that points to its bytecode.
bool CodeReader::IsCodeOf(const LiveCode& code, Tagged shared) const {
  const V8Layout& layout = heap_.layout();
  if (code.tier > Tier::kBaseline) {
    // Optimised code names its function, unless it can never be deoptimised.
    const Tagged owner = Unwrap(heap_.Element(
        heap_.Field(code.object, layout.code.deoptimization_data), layout.deoptimization.shared));
    return owner == shared || heap_.TypeOf(owner) != layout.type.shared_function;
  }
  Tagged data = heap_.Field(shared, kSharedData);
  if (data != code.object && heap_.TypeOf(data) == layout.type.code)
    data = heap_.Field(data, layout.code.deoptimization_data);
  if (data != code.object && heap_.TypeOf(data) == layout.type.interpreter_data)
    data = heap_.Field(data, 8);
  return data == code.object;
}

bool CodeReader::Claim(LiveCode& code, Tagged closure) {
  if (code.kind != LiveCode::Kind::kScript || !IsObject(closure)) return false;
  if (code.function && code.closure == closure) return true;
  const Tagged shared = functions_.SharedOf(closure);
  if (shared == kNoValue) return code.function.has_value();
  const std::optional<LiveFunction> function = ReadScripted(shared);
  if (!function) return false;
  if (code.function ? code.function != function : !IsCodeOf(code, shared)) return false;
  if (!code.function) ++discovery_count_;
  code.function = function;
  code.shared = shared;
  code.closure = closure;
  return true;
}

const std::vector<FrameId>& CodeReader::FramesAt(LiveCode& code, uint64_t offset) {
  constexpr size_t kDeepest = 256;  // A damaged table may hold a cycle.
  std::vector<FrameId>& frames = code.frames[offset];
  if (!frames.empty() || !code.function) return frames;
  const PositionTable::Position prologue{code.positions.empty() ? -1 : code.function->start, -1,
                                         true};
  PositionTable::Position position = code.positions.At(offset).value_or(prologue);
  while (position.inlining_id >= 0) {
    const PositionTable::Inlining* inlining = code.positions.FindInlining(position.inlining_id);
    const std::optional<LiveFunction> callee =
        inlining == nullptr ? std::nullopt : InlinedFunctionOf(code, inlining->function);
    if (!callee || frames.size() == kDeepest) return frames = {};
    frames.push_back(functions_.FrameAt(*callee, code.tier, position, /*is_inlined=*/true));
    position = inlining->call;
  }
  frames.push_back(functions_.FrameAt(*code.function, code.tier, position));
  return frames;
}

// The code's own function has a negative index, for where it was inlined into itself.
std::optional<LiveFunction> CodeReader::InlinedFunctionOf(const LiveCode& code, int32_t index) {
  if (index < 0) return code.function;
  if (FingerprintOf(code.object, false) != code.fingerprint) return std::nullopt;
  const V8Layout& layout = heap_.layout();
  const Tagged data = heap_.Field(code.object, layout.code.deoptimization_data);
  return ReadScripted(
      Unwrap(heap_.Element(heap_.Element(data, layout.deoptimization.literals), index)));
}

}  // namespace tickscope::internal
