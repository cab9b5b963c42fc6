#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/hash_map.h"

namespace tickscope::internal {

// The names of the functions that a WebAssembly module defines.
class WasmNames {
 public:
  // Gives a range of the module's binary form, or nothing if it cannot.
  using ReadBytes = std::function<std::optional<std::string>(uint64_t offset, size_t size)>;

  // Reads only the sections that it needs, because the code and data may be huge. Gives nothing
  // unless the bytes are a module. Damage to the names loses those from the damage onwards.
  static std::optional<WasmNames> Read(uint64_t size_bytes, const ReadBytes& read);

  // A function's name in the name section, or else the first under which it is exported, or else
  // "wasm-function[INDEX]". Nothing if the function is imported, or there is none with this index.
  std::optional<std::string> NameOf(uint32_t index) const;

  // Roughly how much memory this takes.
  size_t size_bytes() const { return size_bytes_; }

 private:
  class Decoder;

  bool ReadImports(Decoder section);
  void ReadExports(Decoder section);
  void ReadNames(Decoder section);
  void Add(HashMap<uint32_t, std::string>& names, uint32_t index, std::string_view name);
  bool IsDefined(uint32_t index) const {
    return index >= imported_count_ && index - imported_count_ < defined_count_;
  }

  uint32_t imported_count_ = 0;
  uint32_t defined_count_ = 0;
  HashMap<uint32_t, std::string> given_;
  HashMap<uint32_t, std::string> exported_;
  size_t size_bytes_ = 0;
};

}  // namespace tickscope::internal
