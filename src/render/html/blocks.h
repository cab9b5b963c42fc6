#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/sink.h"

namespace tickscope::internal {

// The data of a page, as elements that hold deflated bytes in base64. Whatever a profile says so
// stays out of the markup. viewer/data/blocks.js reads them.
class PageBlocks {
 public:
  // `id` must be plain letters, digits and hyphens.
  void Add(std::string id, std::string bytes) {
    blocks_.push_back({std::move(id), std::move(bytes)});
  }

  // Returns the id of a block with these bytes, adding one if there is none.
  std::string Intern(std::string_view bytes);

  // The result does not depend on `jobs`.
  void Write(unsigned jobs, Sink& out) const;

 private:
  struct Block {
    std::string id;
    std::string bytes;
  };
  std::vector<Block> blocks_;
};

std::string EncodeBase64(std::string_view bytes);

}  // namespace tickscope::internal
