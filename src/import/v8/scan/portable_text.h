#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

// The TextLoops of vector_text.h for any processor.

namespace tickscope::internal {

size_t PortableCommonSuffix(const char* a_end, const char* b_end, size_t limit);
std::optional<size_t> PortableDecodeAddresses(std::string_view text, uint64_t* values,
                                              uint32_t* offsets);

}  // namespace tickscope::internal
