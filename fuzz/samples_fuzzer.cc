#include "import/samples/exact_stacks.h"
#include "import/samples/samples_import.h"
#include "import_fuzzing.h"

namespace internal = tickscope::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return internal::FuzzImporter(data, size, [](std::string_view bytes, const auto& origin) {
    internal::StartsLikeSampleFile(bytes);
    internal::Input input("fuzz", bytes);
    internal::Profile profile = internal::ImportSampleFile(input, origin);
    // The same file serves as the exact stacks of its own ticks.
    internal::Notes notes;
    const std::vector<uint64_t> addresses(profile.threads[internal::ThreadId{0}].samples.size());
    internal::ExactStacks(bytes, "fuzz", notes).Apply(addresses, profile);
    return profile;
  });
}
