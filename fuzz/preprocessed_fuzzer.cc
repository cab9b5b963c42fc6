#include "import/v8/preprocessed/preprocessed_import.h"
#include "import_fuzzing.h"

namespace internal = tickscope::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return internal::FuzzImporter(data, size, [](std::string_view bytes, const auto& origin) {
    const internal::JsonDocument document(std::string(bytes), "fuzz");
    return internal::ImportPreprocessed(document.root(), origin);
  });
}
