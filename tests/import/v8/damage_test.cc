#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "support/log_text.h"
#include "support/report_text.h"

namespace tickscope::internal {
namespace {

const std::string& CleanLog() {
  static const std::string log = LogOfStacks("main;é🔥\nmain\nmain;Add");
  return log;
}
constexpr std::string_view kCleanSamples = "main;é🔥\nmain\nmain;Add\n";

std::string ReplaceAll(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string Gzipped(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(text.size() + 100, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return packed.substr(0, stream.total_out);
}

std::string ZstdPacked(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

std::string CleanLogInUtf16(bool big_endian) {
  std::u16string units = u"\ufeff";
  for (char c : ReplaceAll(CleanLog(), "é🔥", "\1"))
    units += c == '\1' ? u"é🔥" : std::u16string(1, c);
  std::string bytes;
  for (char16_t unit : units)
    bytes += {static_cast<char>(big_endian ? unit >> 8 : unit),
              static_cast<char>(big_endian ? unit : unit >> 8)};
  return bytes;
}

std::string RefusalOf(const std::string& contents, const ImportOptions& options = {}) {
  try {
    LoadText(contents, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Damage, HarmlessChangesGiveTheCleanResultAndNoNote) {
  const std::string& log = CleanLog();
  for (const std::string& variant :
       {ReplaceAll(log, "\n", "\r\n"), ReplaceAll(log, "\n", "  \n"),
        ReplaceAll(log, "\n", "\n\n  \n"), "\xef\xbb\xbf" + log, CleanLogInUtf16(false),
        CleanLogInUtf16(true), Gzipped(log), Gzipped(log.substr(0, 50)) + Gzipped(log.substr(50)),
        ZstdPacked(log), Gzipped(CleanLogInUtf16(false)), "me@host:~$ cat v8.log\n" + log,
        log + "profiler,end"}) {
    const Loaded loaded = LoadText(variant);
    EXPECT_EQ(ReportText(loaded.profile), ReportText(LoadText(log).profile));
    EXPECT_EQ(loaded.NoteKinds(), "");
  }
}

TEST(Damage, EachFaultKeepsTheRestAndNamesItsCause) {
  const std::string& log = CleanLog();
  const std::vector<std::pair<std::string, std::string>> faults = {
      {log + "tick,0x1008,9000,0,0x0,0,0x10", "cut-line"},
      {log + "tick,0xzz,9000,0,0x0,0\ncode-creation,JS\n", "damaged-record"},
      {log + "tick\n", "damaged-record"},
      {log + "code-move,0xdead,0xbeef\ncode-move,0xdead,0xbeef\n", "unknown-move"},
      {ReplaceAll(log, "0x0,0", "0x0,0,overflow"), "overflow"},
      {log.substr(kLogHead.size() - 6), "head-missing"},
      {Gzipped(log).substr(0, Gzipped(log).size() - 4), "cut-stream"}};
  for (const auto& [text, cause] : faults) {
    const Loaded loaded = LoadText(text);
    EXPECT_EQ(SampleLines(loaded.profile), kCleanSamples) << cause;
    EXPECT_EQ(loaded.NoteKinds(), cause);
  }
  EXPECT_EQ(LoadText(kLogHead).NoteKinds(), "no-ticks");
  const std::string sampler = "tickscope-sampler,1,0,Toy\nprofiler,begin,1000\n";
  EXPECT_THAT(LoadText(sampler).notes.all().at(0).text, testing::HasSubstr("sample for longer"));
  EXPECT_EQ(LoadText(sampler + "tickscope-waiting,50000\n").NoteKinds(), "no-last-stack");
  EXPECT_EQ(LoadText(sampler + "tick,0x1", {.end_is_explained = true}).NoteKinds(), "");
}

TEST(Damage, CrlfLeavesNoReturnInANameThatSpansLines) {
  const std::string log = ReplaceAll(LogOfStacks("two|lines"), "|", "\n");
  EXPECT_EQ(SampleLines(LoadText(ReplaceAll(log, "\n", "\r\n")).profile), "two\nlines\n");
}

TEST(Damage, JoinedLogsAreSeparateProcesses) {
  for (std::string_view between : {"", "\xef\xbb\xbf", "tick,0x10"}) {
    const Loaded loaded = LoadText(CleanLog() + std::string(between) + LogOfStacks("other"));
    EXPECT_EQ(loaded.profile.threads.size(), 2);
    EXPECT_EQ(SampleLines(loaded.profile), std::string(kCleanSamples) + "other\n");
    EXPECT_THAT(loaded.NoteKinds(), testing::StartsWith("joined-logs"));
  }
}

TEST(Damage, SeveralWritersGetOneNote) {
  EXPECT_EQ(
      LoadText(
          CleanLog() +
          "tick,0x10code-creation,Builtin,2,1,0x1,1,X\ntick,0x1008,5,0,0x0,0\ncode-move,0x7,0x8\n")
          .NoteKinds(),
      "several-isolates");
}

TEST(Damage, StacksAtTheDepthLimitHangUnderAMarkerExceptInTheReport) {
  std::string stack = "f";
  for (int depth = 0; depth < 255; ++depth) stack += ";f";
  const Loaded loaded = LoadText(LogOfStacks(stack + "\n" + stack.substr(2)));
  EXPECT_EQ(SampleLines(loaded.profile), "(truncated);" + stack + "\n" + stack.substr(2) + "\n");
  EXPECT_FALSE(Contains(ReportText(loaded.profile, {.call_graph_size = 300}), "truncated"));
}

TEST(Damage, UnusableInputIsRefusedWithItsPlace) {
  using testing::HasSubstr;
  EXPECT_THAT(RefusalOf(""), HasSubstr("test.log: the input is empty"));
  EXPECT_THAT(RefusalOf("name,age\nnew,3\n"), HasSubstr("test.log: not a V8 log"));
  EXPECT_THAT(RefusalOf("\x1f\x8bnot gzip at all"), HasSubstr("damaged gzip data"));
  EXPECT_THAT(RefusalOf(std::string(kLogHead) + "tick,oops\n", {.strict = true}),
              HasSubstr("test.log:3: damaged record"));
}

TEST(Damage, InputPastALimitIsRefused) {
  using testing::HasSubstr;
  std::string deep = std::string(kLogHead) + "tick,0x1,1,0,0x0,0";
  for (size_t depth = 0; depth <= kMaxStackDepth; ++depth) deep += ",0x1";
  EXPECT_THAT(RefusalOf(deep + "\n"), HasSubstr("test.log:3: a stack is deeper"));
  EXPECT_THAT(RefusalOf("alias,t,tick\nalias,r,repeat\nr,99999999999999999999999,t,1,1,0\n"),
              HasSubstr("test.log:3: a record repeats"));

  const auto bomb = [](const std::string& megabyte) {
    std::string packed = ZstdPacked(kLogHead);
    const std::string frame = ZstdPacked(megabyte);
    for (int count = 0; count < 1000; ++count) packed += frame;
    return packed;
  };
  EXPECT_THAT(RefusalOf(bomb(std::string(1 << 20, 'x'))),
              HasSubstr("test.log:3: a line is longer"));
  EXPECT_THAT(RefusalOf(bomb("delete," + std::string(1 << 20, 'x') + "\n")),
              HasSubstr("expands more than"));
}

}  // namespace

}  // namespace tickscope::internal
