#include "present/page/blocks.h"

#include <libdeflate.h>

#include <algorithm>
#include <atomic>
#include <boost/beast/core/detail/base64.hpp>
#include <future>
#include <memory>
#include <new>
#include <utility>

namespace tickscope::internal {
namespace {

class BlockDeflater {
 public:
  BlockDeflater() {
    if (!compressor_) throw std::bad_alloc();
  }

  // The result lasts until the next call.
  std::string_view Deflate(std::string_view bytes) {
    const size_t bound = libdeflate_deflate_compress_bound(compressor_.get(), bytes.size());
    if (buffer_.size() < bound) buffer_.resize(bound);
    return {buffer_.data(), libdeflate_deflate_compress(compressor_.get(), bytes.data(),
                                                        bytes.size(), buffer_.data(), bound)};
  }

 private:
  // The quickest level. A higher one would cost more time in writing than it saves in opening.
  static constexpr int kLevel = 1;

  std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor_{
      libdeflate_alloc_compressor(kLevel), &libdeflate_free_compressor};
  std::string buffer_;
};

}  // namespace

std::string PageBlocks::Intern(std::string_view bytes) {
  std::string id =
      fmt::format("text-{:x}-{:x}", bytes.size(), std::hash<std::string_view>()(bytes));
  if (interned_.insert(id).second) Add(id, bytes);
  return id;
}

void PageBlocks::Pack(unsigned jobs) {
  std::atomic<size_t> next = packed_count_;
  const auto work = [&] {
    BlockDeflater deflater;
    for (size_t i = next++; i < blocks_.size(); i = next++)
      blocks_[i].packed = EncodeBase64(deflater.Deflate(std::exchange(blocks_[i].bytes, {})));
  };
  constexpr size_t kMostThreads = 8;
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 <
         std::min({size_t{jobs}, kMostThreads, blocks_.size() - packed_count_}))
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
  while (packed_count_ < blocks_.size()) packed_bytes_ += blocks_[packed_count_++].packed.size();
}

void PageBlocks::Write(Sink& out) const {
  for (const Block& block : blocks_) {
    out.Print(R"(<script type="application/octet-stream" id="{}">)", block.id);
    out.Write(block.packed);
    out.Write("</script>\n");
  }
}

std::string EncodeBase64(std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

}  // namespace tickscope::internal
