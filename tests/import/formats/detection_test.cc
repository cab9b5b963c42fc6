#include <gmock/gmock.h>

#include "base/io/gzip_sink.h"
#include "base/text/json_stream.h"
#include "base/text/unicode.h"
#include "support/imported.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

TEST(FormatOfContent, IsTheSameHoweverTheFileWasSaved) {
  for (const char* name :
       {"trace/page", "hermes/app", "heapprofile/tree", "speedscope/mixed", "safari/targets",
        "gecko/tab", "firefox_processed/shared", "perf_script/node"}) {
    const std::string clean = Seed(name);
    const std::string expected = Spelled(LoadText(clean).profile);
    for (const std::string_view line_end : {"\r\n", "\r"}) {
      std::string saved = std::string(kByteOrderMark).append(line_end);
      for (const char c : clean) saved += c == '\n' ? line_end : std::string_view(&c, 1);
      EXPECT_EQ(Spelled(LoadText(saved).profile), expected) << name;
    }
    StringSink compressed;
    const auto gzip = OpenGzipSink(compressed);
    gzip->Write(clean);
    gzip->Close();
    EXPECT_EQ(Spelled(LoadText(compressed.text()).profile), expected) << name;
  }
}

TEST(FormatOfContent, NamesWhatIsNoProfile) {
  const std::string packet = "\n\x28" + std::string(40, '\x08');
  const std::pair<std::string, std::string_view> files[] = {
      {R"( { "snapshot": {"meta": {"node_fields": ["type"]}}, "nodes": [1,)", "a heap snapshot"},
      {R"({"nodes":[1],"snapshot":{"meta":{}}})", "Memory panel"},
      {"PERFILE2h", "perf script"},
      {packet + packet + packet + "\n\x7f", "traceconv"},
      {R"({"result":[{"functions":[]}]})", "c8"},
      {R"({"version":3,"mappings":""})", "--source-map"},
      {R"({"log":{"entries":[]}})", "HAR"},
      {"<!doctype html><p>", "browser"},
      {"Statistical profiling result from v8.log, (2 ticks)\n", "the log that it was made from"}};
  for (const auto& [contents, words] : files)
    EXPECT_THAT(RefusalOf(contents),
                testing::AllOf(HasSubstr("test.log: this is "), HasSubstr(words)));
}

// The stream reads in blocks of 64 KiB, so each byte of the escapes takes a turn at a block's end.
TEST(StreamedJson, ReplacesOnlyHalvesOfSurrogatePairs) {
  const std::string escapes = R"(\ud83d\ude00 \ud83d\\ud83d\ude00\uD83D")";
  const std::string expected = "\U0001f600 \ufffd\\ud83d\ufffd\ufffd";
  EXPECT_EQ(JsonDocument('"' + escapes, "a").root().Text(), expected);
  for (size_t padding = 65'490; padding < 65'540; ++padding) {
    const std::string text = std::string(padding, ' ') + '"' + escapes;
    Input input("a", text);
    const StreamedJson json =
        StreamJson(input, 0, 1, [](const JsonList&) { return ElementReader(); });
    ASSERT_EQ(json.document.root().Text(), expected) << padding;
  }
}

TEST(JsonIntegers, MayBeSpelledWithAPoint) {
  const JsonDocument document("[12.0, 1e3, 1.5, 1e300]", "a");
  EXPECT_EQ(document.root()[0].Integer(), 12);
  EXPECT_EQ(document.root()[1].Integer(), 1000);
  EXPECT_EQ(document.root()[2].Integer(), std::nullopt);
  EXPECT_EQ(document.root()[3].Integer(), std::nullopt);
}

TEST(StreamedJson, HandsOverTheListsThatAreAskedFor) {
  const std::string text =
      R"({"a":[{"b":[1]},[2],3],"c":{"a":[4.5],"d":{"a":[6]}},"e":[{"a":[7]}]} x)";
  Input input("in", text);
  std::string taken;
  const StreamedJson json = StreamJson(input, 0, 1, [&](const JsonList& list) -> ElementReader {
    if (!list.path.ends_with('a')) return {};
    taken += std::string(list.path) + (list.starts_with_object ? "{" : ":");
    return [&](Json element) {
      const Json number = element.is_object()  ? element["b"][0]
                          : element.is_array() ? element[0]
                                               : element;
      taken += std::to_string(static_cast<int>(number.Number().value_or(0)));
      return false;
    };
  });
  EXPECT_EQ(taken, "a{123c.a:4");
  const Json root = json.document.root();
  EXPECT_TRUE(root["a"].is_array() && root["a"].size() == 0);
  EXPECT_EQ(root["c"]["d"]["a"][0].Integer(), 6);
  EXPECT_EQ(root["e"][0]["a"][0].Integer(), 7);
  EXPECT_THAT(json.fault ? json.fault->error.what() : "", HasSubstr("in: invalid JSON at byte 70"));
}

}  // namespace
}  // namespace tickscope::internal
