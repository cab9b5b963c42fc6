#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/hash_map.h"
#include "import/v8/code/code_tracker.h"
#include "import/v8/scan/record.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// Handles the records that only logs from 2008 to 2011 have: closures with addresses of their own,
// and named regions of code.
class OldestRecords {
 public:
  OldestRecords(ProfileBuilder& builder, CodeTracker& code) : builder_(builder), code_(code) {}

  // The first takes a function-* record, and the second code-allocate or a region's begin or end.
  // They return false if the record is malformed.
  bool ApplyToClosure(const Record& record);
  bool ApplyToRegion(const Record& record);

  // Gives new code the regions of the assembler that made it.
  void BindRegions(uint64_t address);

  bool has_closures() const { return !closures_.empty(); }
  std::optional<LoggedCodeId> CodeOfClosure(uint64_t address) const;

 private:
  struct Assembler {
    HashMap<uint64_t, CodeRegion> open;
    std::vector<CodeRegion> closed;
  };

  ProfileBuilder& builder_;
  CodeTracker& code_;
  HashMap<uint64_t, LoggedCodeId> closures_;
  HashMap<uint64_t, Assembler> assemblers_;
  HashMap<uint64_t, std::vector<CodeRegion>> regions_by_code_;
};

}  // namespace tickscope::internal
