#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickscope::sampling {

// Appends text, which may be null, as one field of a record. `also` lists more bytes to escape.
void AppendEscaped(const char* text, std::string& out, std::string_view also = {});

// Appends a comma and "0x" with hex digits.
void AppendAddress(uint64_t address, std::string& out);

// Appends a comma and decimal digits.
void AppendNumber(uint64_t number, std::string& out);

}  // namespace tickscope::sampling
