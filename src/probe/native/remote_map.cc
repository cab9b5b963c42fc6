#include "probe/native/remote_map.h"

namespace tickscope::internal {
namespace {

struct Node {
  uint64_t color, parent, left, right;
  RemoteMap::Entry entry;
};

// The words of a map's header. It is also the parent of the root.
enum HeaderWord { kColor, kRoot, kLeftmost, kRightmost, kCount, kHeaderWords };

}  // namespace

std::vector<RemoteMap> RemoteMap::FindIn(const ProcessImage& process, uint64_t start,
                                         size_t size_bytes) {
  constexpr uint64_t kMostEntries = 1 << 24;
  std::vector<uint64_t> words(size_bytes / 8);
  words.resize(process.Read(start, words.data(), words.size() * 8) / 8);
  std::vector<RemoteMap> maps;
  for (size_t i = 0; i + kHeaderWords <= words.size(); ++i) {
    const uint64_t* header = &words[i];
    const uint64_t address = start + 8 * i;
    if (static_cast<uint32_t>(header[kColor]) != 0 || header[kCount] > kMostEntries) continue;
    const bool is_map =
        header[kCount] == 0
            ? header[kRoot] == 0 && header[kLeftmost] == address && header[kRightmost] == address
            : process.Load<uint64_t>(header[kRoot] + offsetof(Node, parent)) == address;
    if (is_map) maps.push_back({process, address});
  }
  return maps;
}

uint64_t RemoteMap::end_address() const { return header_ + uint64_t{8} * kHeaderWords; }

std::optional<RemoteMap::Entry> RemoteMap::AtOrBefore(uint64_t key) const {
  constexpr int kDeepest = 48;  // Twice the logarithm of the most entries. It ends a cycle.
  std::optional<Entry> best;
  uint64_t next = process_->Load<uint64_t>(header_ + uint64_t{8} * kRoot).value_or(0);
  for (int depth = 0; next != 0; ++depth) {
    Node node{};
    if (depth == kDeepest || process_->Read(next, &node, sizeof node) < sizeof node - 8)
      return std::nullopt;
    if (node.entry.key <= key) best = node.entry;
    next = node.entry.key <= key ? node.right : node.left;
  }
  return best;
}

}  // namespace tickscope::internal
