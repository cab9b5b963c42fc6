#include "base/string_pool.h"

#include <cstring>
#include <deque>
#include <memory_resource>

#include "base/hash_map.h"

namespace tickscope::internal {

struct StringPool::Storage {
  std::pmr::monotonic_buffer_resource arena;
  std::deque<std::string> adopted;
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
  auto* copy = static_cast<char*>(storage_->arena.allocate(text.size(), 1));
  std::memcpy(copy, text.data(), text.size());
  const StringId id = views_.Add({copy, text.size()});
  storage_->ids.emplace(views_[id], id);
  return id;
}

StringId StringPool::Adopt(std::string text) {
  if (text.empty()) return StringId::kEmpty;
  return views_.Add(storage_->adopted.emplace_back(std::move(text)));
}

}  // namespace tickscope::internal
