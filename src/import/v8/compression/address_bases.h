#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tickscope::internal {

// V8's --compress-log encoding of 2009 writes an address as its distance from the previous address
// in the same role. This holds those previous addresses.
struct AddressBases {
  uint64_t first = 0;  // The first address of any record.
  uint64_t move_target = 0;
  uint64_t function_code = 0;
  uint64_t stack_pointer = 0;
  uint64_t function = 0;
  uint64_t frame = 0;  // Starts again from each tick's program counter.

  // The base for field `index` of a record, or null if that field is not an address. `fields` are
  // those after the name, and may be encoded or plain. Call this for the fields in order.
  uint64_t* BaseOf(std::string_view record, std::span<const std::string_view> fields,
                   size_t index) {
    if (record == "code-creation") return index == 1 ? &first : nullptr;
    if (index == 0) return &first;
    if (record == "tick") return TickBase(fields, index);
    if (index > 1) return nullptr;
    if (record == "code-move" || record == "function-move") return &move_target;
    return record == "function-creation" ? &function_code : nullptr;
  }

 private:
  uint64_t* TickBase(std::span<const std::string_view> fields, size_t index) {
    const bool has_function =
        fields.size() > 3 && fields[3].size() == 1;  // Only a state is so short.
    const size_t state = has_function ? 3 : 2;
    if (index == 1) {
      frame = first;
      return &stack_pointer;
    }
    if (index < state) return &function;
    return index == state || fields[index] == "overflow" ? nullptr : &frame;
  }
};

// How many earlier records a back reference can reach.
inline constexpr size_t kCompressionWindow = 4;

}  // namespace tickscope::internal
