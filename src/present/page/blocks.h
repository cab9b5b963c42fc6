#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/sink.h"

namespace tickscope::internal {

// The data of a page. Each block becomes an HTML element that holds deflated bytes in base64, so no
// text from a profile can ever be taken for markup. viewer/data/blocks.js reads the blocks.
class PageBlocks {
 public:
  // `id` must be plain letters, digits and hyphens. `bytes` must last until Pack().
  void Add(std::string id, std::string_view bytes) { blocks_.push_back({std::move(id), bytes}); }

  // Adds a block under an id made from its contents, and returns the id. Equal contents, such as a
  // source file that both sides of a comparison have, are stored once.
  std::string Intern(std::string_view bytes);

  // Compresses the blocks that were added since the last call. The result does not depend on
  // `jobs`.
  void Pack(unsigned jobs);

  size_t packed_bytes() const { return packed_bytes_; }

  // All blocks must be packed.
  void Write(Sink& out) const;

 private:
  struct Block {
    std::string id;
    std::string_view bytes;
    std::string packed;
  };
  std::vector<Block> blocks_;
  size_t packed_count_ = 0;
  size_t packed_bytes_ = 0;
  std::set<std::string> interned_;
};

std::string EncodeBase64(std::string_view bytes);

}  // namespace tickscope::internal
