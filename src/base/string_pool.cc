#include "base/string_pool.h"

#include <algorithm>
#include <deque>

#include "base/hash_map.h"

namespace tickscope::internal {

struct StringPool::Storage {
  // Interned texts are appended to the last block, but never past its capacity, so none moves.
  std::deque<std::string> blocks = {""};
  // With each hash stored, growing reads no text and a probe seldom does.
  tsl::robin_map<std::string_view, StringId, Hash, std::equal_to<>,
                 std::allocator<std::pair<std::string_view, StringId>>, /*StoreHash=*/true>
      ids;
};

StringPool::StringPool() : storage_(std::make_unique<Storage>()) { views_.Add(""); }
StringPool::StringPool(StringPool&&) noexcept = default;
StringPool& StringPool::operator=(StringPool&&) noexcept = default;
StringPool::~StringPool() = default;

StringId StringPool::Intern(std::string_view text) {
  if (text.empty()) return StringId::kEmpty;
  if (auto found = storage_->ids.find(text); found != storage_->ids.end()) return found->second;
  constexpr size_t kBlockBytes = size_t{64} << 10;
  std::deque<std::string>& blocks = storage_->blocks;
  if (blocks.back().capacity() - blocks.back().size() < text.size())
    blocks.emplace_back().reserve(std::max(kBlockBytes, text.size()));
  const std::string_view block = blocks.back().append(text);
  const StringId id = views_.Add(block.substr(block.size() - text.size()));
  storage_->ids.emplace(views_[id], id);
  return id;
}

StringId StringPool::Adopt(std::string text) {
  if (text.empty()) return StringId::kEmpty;
  return views_.Add(storage_->blocks.emplace_back(std::move(text)));
}

}  // namespace tickscope::internal
