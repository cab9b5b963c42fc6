#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "import/firefox/firefox_frames.h"
#include "import/origin.h"

namespace tickscope::internal {

// One "stackTable" of a Firefox profile. Each row is an earlier row and a frame.
class FirefoxStacks {
 public:
  struct Row {
    StackId stack = StackTree::kRoot;
    uint32_t depth = 0;
    VmState state = VmState::kExternal;
    bool has_script = false;
    bool ends_in_stand_in = false;
  };

  // `place` names the owner of the table in messages.
  FirefoxStacks(std::vector<FirefoxFrame> frames, std::string place, ProfileBuilder& builder,
                const Origin& origin)
      : frames_(std::move(frames)), place_(std::move(place)), builder_(builder), origin_(origin) {}

  // Adds the next row. Throws Error if it names a row or frame that does not exist.
  void Add(std::optional<int64_t> prefix, Json frame);

  // The row that a sample names. Throws Error if there is none.
  const Row& At(int64_t index) const;

 private:
  std::vector<FirefoxFrame> frames_;
  std::string place_;
  ProfileBuilder& builder_;
  const Origin& origin_;
  std::vector<Row> rows_;
};

}  // namespace tickscope::internal
