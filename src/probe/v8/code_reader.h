#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "probe/v8/function_reader.h"
#include "source/position_table.h"

namespace tickscope::internal {

// Machine code or bytecode in V8's heap.
struct LiveCode {
  enum class Kind : uint8_t { kScript, kRegExp, kOther };

  Kind kind = Kind::kOther;
  Tier tier = Tier::kNone;
  Tagged object = kNoValue;        // The Code or BytecodeArray.
  Tagged instructions = kNoValue;  // The InstructionStream that holds machine code.
  uint64_t start = 0;
  uint64_t size = 0;

  // Bytecode and baseline code do not say whose they are, so this is set by CodeReader::Claim().
  std::optional<LiveFunction> function;
  Tagged shared = kNoValue;   // The function's SharedFunctionInfo.
  Tagged closure = kNoValue;  // The last one that was seen running it.
  PositionTable positions;
  HashMap<uint64_t, std::vector<FrameId>> frames;  // By offset; see CodeReader::FramesAt().

  // The fields that tell it from other code that later gets its address, and when they last did.
  std::vector<Tagged> fingerprint;
  Micros checked = 0;
};

// Finds and remembers the code of one isolate. V8 moves and frees code, so what is remembered is
// checked against the heap again when it is used after a while. The pointers that it returns are
// valid until the next search.
class CodeReader {
 public:
  // Both arguments must outlive it.
  CodeReader(const Heap& heap, FunctionReader& functions) : heap_(heap), functions_(functions) {}

  // Call before each stack, with the time at which it was taken.
  void SetTime(Micros now);

  // Call when the collector may have freed code, so that all of it is checked before its next use.
  void Distrust() { trusted_from_ = now_ + 1; }

  // Rises whenever code is tied to a function, as opposed to being found among what is remembered.
  uint64_t discovery_count() const { return discovery_count_; }

  // The code around an address; null if that is in none on the heap, as WebAssembly is not.
  LiveCode* FindMachineCode(uint64_t address);

  // For the code around `address`, which Claim() denies to `closure`. Code that took the place of
  // dead code of the same shape can pass for it, so this looks again, and reads the code afresh if
  // it is the closure's. `code` is invalid afterwards. The result is as that of FindMachineCode().
  LiveCode* Recheck(LiveCode& code, uint64_t address, Tagged closure);

  // Null unless `array` is a BytecodeArray.
  LiveCode* FindBytecode(Tagged array);

  // Whether `code` is script code, and a frame whose function is `closure` can be running it. That
  // is what exposes code that was replaced between the sample and its reading. A closure that has
  // moved proves nothing, so it is accepted for code whose function is known already.
  bool Claim(LiveCode& code, Tagged closure);

  // The frames at an offset in claimed code, innermost first. Empty if one cannot be named.
  const std::vector<FrameId>& FramesAt(LiveCode& code, uint64_t offset);

 private:
  std::vector<Tagged> FingerprintOf(Tagged object, bool is_bytecode) const;
  bool IsUnchanged(LiveCode& code);
  std::optional<LiveCode> SearchBackFrom(uint64_t address) const;
  std::optional<LiveCode> ReadHeader(Tagged object) const;
  bool ReadOptimized(LiveCode& code);
  bool ReadBaseline(LiveCode& code) const;
  PositionTable PositionsOfBytecode(Tagged array) const;
  Tagged Unwrap(Tagged shared) const;
  std::optional<LiveFunction> ReadScripted(Tagged shared);
  std::optional<LiveFunction> InlinedFunctionOf(const LiveCode& code, int32_t index);
  bool IsCodeOf(const LiveCode& code, Tagged shared) const;

  const Heap& heap_;
  FunctionReader& functions_;
  Micros now_ = 0;
  Micros trusted_from_ = 0;
  uint64_t discovery_count_ = 0;
  std::map<uint64_t, LiveCode> by_end_;           // Bytecode too, by the address of its array.
  HashMap<uint64_t, Micros> fruitless_searches_;  // When each was made, by the page it began in.
};

}  // namespace tickscope::internal
