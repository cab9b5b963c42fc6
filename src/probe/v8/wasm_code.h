#pragma once

#include <optional>

#include "model/vocabulary.h"
#include "probe/native/address_space.h"
#include "probe/native/remote_map.h"
#include "probe/v8/heap.h"
#include "source/position_table.h"

namespace tickscope::internal {

// What one of V8's WasmCode objects says. They are C++ objects, so they never move.
struct WasmCode {
  // A wrapper adapts a call that leaves WebAssembly. Calls between functions pass a jump table.
  enum class Kind : uint8_t { kFunction, kWrapper, kJumpTable };

  uint64_t object = 0;
  uint64_t module = 0;  // Its NativeModule. From V8 13, wrappers have none.
  uint64_t start = 0;
  uint32_t size_bytes = 0;
  Kind kind = Kind::kFunction;
  Tier tier = Tier::kNone;
  uint32_t function_index = 0;

  // Its table of source positions, which its table of inlined calls follows.
  uint64_t positions = 0;
  uint32_t positions_bytes = 0;
  uint32_t inlinings_bytes = 0;

  bool Contains(uint64_t address) const { return address - start < size_bytes; }
  bool operator==(const WasmCode&) const = default;
};

// Finds WebAssembly code by its address, through the tables that V8 keeps for all its isolates.
// That needs no frame, so it also works in prologues and jump tables. Nothing is cached, and a
// search takes some tens of reads.
class WasmCodeFinder {
 public:
  // Where a module's binary form is.
  struct WireBytes {
    uint64_t member = 0;  // The address of the module's member that leads to them.
    uint64_t start = 0;
    uint64_t size = 0;
    bool operator==(const WireBytes&) const = default;
  };

  // Both arguments must outlive it.
  WasmCodeFinder(const Heap& heap, AddressSpace& space) : heap_(heap), space_(space) {}

  std::optional<WasmCode> Find(uint64_t address);

  // Nothing if the object's fields cannot be those of a WasmCode.
  std::optional<WasmCode> Read(uint64_t object) const;

  // The first searches the members of a NativeModule, and the second reads just one.
  std::optional<WireBytes> WireBytesOf(uint64_t module) const;
  std::optional<WireBytes> WireBytesThrough(uint64_t member) const;

  // The code's positions, with the index of each inlined function. Nothing if they are damaged.
  std::optional<PositionTable> PositionsOf(const WasmCode& code) const;

 private:
  uint64_t StateAddress();
  std::optional<WasmCode> FindInModule(uint64_t module, uint64_t address) const;
  std::optional<WasmCode> FindInMap(const RemoteMap& map, uint64_t address) const;
  std::optional<WasmCode> FindInList(uint64_t list, uint64_t module, uint64_t address) const;

  const Heap& heap_;
  AddressSpace& space_;
  std::optional<uint64_t> state_variable_;  // 0 if the binary does not name it.
};

}  // namespace tickscope::internal
