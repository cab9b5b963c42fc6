// Everything that expands input: gzip, zstd, UTF-16 and V8's 2009 encoding.

#include <array>
#include <cstdint>

#include "base/error.h"
#include "import/v8/compression/expand.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using tickscope::internal::Input;
  try {
    Input input("fuzz", std::string_view(reinterpret_cast<const char*>(data), size));
    ExpandIfCompressedLog(input);
    // A few bytes may rightly expand to megabytes; reading all would only slow the search.
    std::array<char, 4093> block;
    for (int blocks = 0; blocks < 20 && input.Read(block.data(), block.size()) > 0;) ++blocks;
  } catch (const tickscope::internal::Error&) {  // A refusal is a right answer.
  }
  return 0;
}
