#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "import/addresses/address_cache.h"
#include "import/addresses/native_modules.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// Turns the addresses of one process into frames, by the code that lies there at the
// moment. Whoever adds, moves or removes generated code must make cache() forget its addresses.
class StackResolver {
 public:
  // Returns the code and offset at an address, or nothing if no generated code lies there.
  using FindCode = std::function<std::optional<Frame>(uint64_t address)>;

  StackResolver(ProfileBuilder& builder, FindCode find_code)
      : builder_(builder), find_code_(std::move(find_code)) {}

  AddressCache& cache() { return cache_; }
  NativeModules& modules() { return modules_; }

  // Returns the library's row of code. See LoadedModule for the parameters.
  CodeId AddLibrary(const std::string& path, Mapping mapping, uint64_t slide,
                    bool starts_exclude_file_offset) {
    cache_.ForgetAll();
    return modules_.Add(path, mapping, slide, starts_exclude_file_offset);
  }

  // `found` may be what another thread found for the address in a table that the cache shared.
  FrameId FrameAt(uint64_t address, bool is_caller, FrameId found = kNo<FrameId>) {
    return cache_.Holds(found) ? found : Resolve(address, is_caller);
  }

 private:
  FrameId Resolve(uint64_t address, bool is_caller);

  ProfileBuilder& builder_;
  FindCode find_code_;
  NativeModules modules_{builder_};
  AddressCache cache_;
};

}  // namespace tickscope::internal
