#include "import/heapprofile/heapprofile_import.h"
#include "import_fuzzing.h"

namespace internal = tickscope::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return internal::FuzzStreamedImporter(data, size, internal::NewHeapprofileImporter);
}
