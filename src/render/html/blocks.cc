#include "render/html/blocks.h"

#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <new>

namespace tickscope::internal {
namespace {

// Pieces are deflated apart, on any thread, and join to one stream.
constexpr size_t kDeflatePieceBytes = size_t{1} << 19;

struct DeflatePiece {
  std::string_view bytes;
  bool is_last = false;
  std::string deflated;
};

// Level 1 is four times as quick as the default and a third larger; bench/viewer.mjs has both
// costs.
void DeflateInPlace(DeflatePiece& piece) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  constexpr size_t kFlushBytes = 16;
  piece.deflated.resize(deflateBound(&stream, piece.bytes.size()) + kFlushBytes);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(piece.bytes.data()));
  stream.avail_in = static_cast<uInt>(piece.bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(piece.deflated.data());
  stream.avail_out = static_cast<uInt>(piece.deflated.size());
  deflate(&stream, piece.is_last ? Z_FINISH : Z_SYNC_FLUSH);
  piece.deflated.resize(stream.total_out);
  deflateEnd(&stream);
}

void DeflateAll(std::vector<DeflatePiece>& pieces, unsigned jobs) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < pieces.size(); i = next++) DeflateInPlace(pieces[i]);
  };
  constexpr unsigned kMostThreads = 8;
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(jobs, kMostThreads))
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace

std::string PageBlocks::Intern(std::string_view bytes) {
  for (const Block& block : blocks_) {
    if (block.bytes == bytes) return block.id;
  }
  Add("text-" + std::to_string(blocks_.size()), std::string(bytes));
  return blocks_.back().id;
}

void PageBlocks::Write(unsigned jobs, Sink& out) const {
  std::vector<DeflatePiece> pieces;
  for (const Block& block : blocks_) {
    std::string_view rest = block.bytes;
    for (; rest.size() > kDeflatePieceBytes; rest.remove_prefix(kDeflatePieceBytes))
      pieces.push_back({rest.substr(0, kDeflatePieceBytes)});
    pieces.push_back({rest, true});
  }
  DeflateAll(pieces, jobs);

  auto block = blocks_.begin();
  std::string stream;
  for (const DeflatePiece& piece : pieces) {
    stream += piece.deflated;
    if (!piece.is_last) continue;
    out.Print(R"(<script type="application/octet-stream" id="{}">)", block++->id);
    out.Write(EncodeBase64(stream));
    out.Write("</script>\n");
    stream.clear();
  }
}

std::string EncodeBase64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (size_t from = 0, to = 0; from < bytes.size(); from += 3, to += 4) {
    const size_t count = std::min<size_t>(3, bytes.size() - from);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i)
      bits |= uint32_t{static_cast<uint8_t>(bytes[from + i])} << (16 - 8 * i);
    for (size_t i = 0; i <= count; ++i) text[to + i] = kDigits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

}  // namespace tickscope::internal
