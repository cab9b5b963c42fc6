#include <gmock/gmock.h>

#include "base/error.h"
#include "base/io/gzip_sink.h"
#include "base/io/input.h"
#include "support/log_text.h"

namespace tickscope::internal {
namespace {

// Gives one byte at a time, so that a read ends inside every magic number.
class TricklingSource final : public ByteSource {
 public:
  explicit TricklingSource(std::string bytes) : bytes_(std::move(bytes)) {}
  size_t Read(char* buffer, size_t /*capacity*/) override {
    const size_t count = bytes_.copy(buffer, 1, at_);
    at_ += count;
    return count;
  }

 private:
  std::string bytes_;
  size_t at_ = 0;
};

std::string GzipMember(std::string_view text) {
  StringSink packed;
  const auto sink = OpenGzipSink(packed);
  sink->Write(text);
  sink->Close();
  return packed.text();
}

// A frame of unknown size with one uncompressed block, as RFC 8878 lays it out.
std::string ZstdFrame(std::string_view text, int window_log = 20, char dictionary = 0) {
  std::string frame = "\x28\xb5\x2f\xfd";
  frame += {dictionary != 0 ? '\1' : '\0', static_cast<char>((window_log - 10) << 3)};
  if (dictionary != 0) frame += dictionary;
  const size_t header = text.size() << 3 | 1;
  frame += {static_cast<char>(header), static_cast<char>(header >> 8), '\0'};
  return frame.append(text);
}

// The data, the count of stray bytes, and whether it was cut short.
std::tuple<std::string, uint64_t, bool> Unpacked(const std::string& bytes) {
  Input whole("x", bytes);
  Input trickled("x", std::make_unique<TricklingSource>(bytes));
  const auto read = [](Input& input) {
    const std::string text = input.ReadAll();
    return std::tuple(text, input.stray_bytes(), input.cut_short());
  };
  auto result = read(whole);
  EXPECT_EQ(read(trickled), result);
  return result;
}

TEST(Decompress, DropsAndCountsWhatFollowsTheLastStream) {
  using testing::FieldsAre;
  for (const std::string& one : {GzipMember("text"), ZstdFrame("text")}) {
    const std::string padded = one + std::string(9, '\0');
    EXPECT_THAT(Unpacked(padded + padded), FieldsAre("texttext", 0U, false));
    EXPECT_THAT(Unpacked(one + "\n"), FieldsAre("text", 1U, false));
    EXPECT_THAT(Unpacked(padded + "logout\r\n"), FieldsAre("text", 8U, false));
    EXPECT_THAT(Unpacked(one + one[0] + "bye"), FieldsAre("text", 4U, false));
    EXPECT_THAT(Unpacked(one + one[0]), FieldsAre("text", 0U, true));
  }
  EXPECT_EQ(LoadText(GzipMember(LogOfStacks("main")) + "bye").NoteKinds(), "stray-bytes");
}

TEST(Decompress, ReadsALongZstdWindow) {
  EXPECT_EQ(std::get<0>(Unpacked(ZstdFrame("text", sizeof(size_t) == 8 ? 31 : 28))), "text");
}

TEST(Decompress, DoesNotCallSoundZstdDamaged) {
  const auto refusal = [](std::string_view part) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
  };
  EXPECT_THAT([] { Unpacked(ZstdFrame("text", 35)); }, refusal("its zstd window"));
  EXPECT_THAT([] { Unpacked(ZstdFrame("text", 20, 7)); }, refusal("with a dictionary"));
}

}  // namespace
}  // namespace tickscope::internal
