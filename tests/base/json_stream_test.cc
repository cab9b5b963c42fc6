#include "base/text/json_stream.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <vector>

namespace tickscope::internal {
namespace {

// Enough of them to make the list several runs long. See json_runs.h.
constexpr int kElements = 16'000;

struct StreamedList {
  std::vector<int64_t> ids;
  std::string names;
  int64_t after = 0;
  std::optional<uint64_t> fault_at;
};

StreamedList StreamList(const std::string& text, unsigned jobs) {
  Input input("list.json", text);
  StreamedList list;
  const StreamedJson json = StreamJson(input, 0, jobs, [&](const JsonList& /*list*/) {
    return [&](Json element) {
      list.ids.push_back(element["id"].Integer().value_or(-1));
      list.names += element["name"].Text();
      return false;
    };
  });
  list.after = json.document.root()["after"].Integer().value_or(0);
  if (json.fault) list.fault_at = json.fault->offset;
  return list;
}

// An object with a long list. `extra` gives further members of each element.
std::string ListText(const std::function<std::string(int)>& extra) {
  std::string text = R"({"nodes":[)";
  for (int id = 0; id < kElements; ++id)
    text +=
        fmt::format(R"({}{{"id":{},"url":"file:///app/a.js"{}}})", id ? "," : "", id, extra(id));
  return text + R"(],"after":7})";
}

std::vector<int64_t> IdsBelow(int count) {
  std::vector<int64_t> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

TEST(ParallelJson, GivesEachElementOnceAndInOrder) {
  const std::string deep = std::string(50, '[') + std::string(50, ']');
  const std::vector<std::function<std::string(int)>> extras = {
      [](int /*id*/) { return ""; },
      // These look like the end of an element.
      [](int /*id*/) { return R"(,"children":[{"id":-5},{"id":-6}])"; },
      [&](int id) { return id == kElements / 2 ? R"(,"deep":)" + deep : ""; },
  };
  for (const auto& extra : extras) {
    for (const unsigned jobs : {1, 3}) {
      const StreamedList list = StreamList(ListText(extra), jobs);
      EXPECT_EQ(list.ids, IdsBelow(kElements));
      EXPECT_EQ(list.after, 7);
      EXPECT_FALSE(list.fault_at);
    }
  }
}

TEST(ParallelJson, ReadsEscapesAndHalfSurrogatesAnywhereInTheList) {
  std::string expected;
  for (int id = 0; id < kElements; id += 100) expected += "\"\uFFFD\U0001F600";
  const std::string text =
      ListText([](int id) { return id % 100 == 0 ? R"(,"name":"\"\ud800\ud83d\ude00")" : ""; });
  EXPECT_EQ(StreamList(text, 2).names, expected);
}

struct StreamedNumbers {
  std::vector<double> numbers;
  bool has_fault = false;
};

StreamedNumbers StreamNumbers(const std::string& list) {
  const std::string text = R"({"samples":[)" + list + "]}";
  Input input("numbers.json", text);
  StreamedNumbers streamed;
  streamed.has_fault = StreamJson(input, 0, 1, [&](const JsonList& /*list*/) {
                         return [&](Json element) {
                           streamed.numbers.push_back(element.Number().value_or(-1));
                           return true;
                         };
                       }).fault.has_value();
  return streamed;
}

// The list is several blocks long, so numbers lie across their ends.
TEST(JsonStream, ReadsEverySpellingAmongPlainIntegers) {
  const std::vector<std::pair<std::string, double>> odd = {
      {"0", 0},  {"-0", 0},  {"-12", -12}, {"1.5", 1.5},  {"2e3", 2000},
      {" 7", 7}, {"8\n", 8}, {"null", -1}, {"[1,2]", -1}, {"10000000000000000000", 1e19}};
  std::mt19937 random(4);
  std::string list = "1";
  std::vector<double> expected = {1};
  while (list.size() < 200'000) {
    const uint32_t plain = random() % 100'000;
    const auto [text, value] = random() % 20 == 0
                                   ? odd[random() % odd.size()]
                                   : std::pair<std::string, double>(std::to_string(plain), plain);
    list += "," + text;
    expected.push_back(value);
  }
  const StreamedNumbers streamed = StreamNumbers(list);
  EXPECT_FALSE(streamed.has_fault);
  EXPECT_EQ(streamed.numbers, expected);
}

TEST(JsonStream, RefusesIntegersThatAreNotJson) {
  for (const std::string bad : {"01", "-01", "+1", "-", "", "1x"})
    EXPECT_TRUE(StreamNumbers("1,2," + bad + ",3,4").has_fault) << bad;
}

TEST(ParallelJson, StopsAtDamageAndSaysWhereItIs) {
  std::mt19937 random(1);
  for (int round = 0; round < 4; ++round) {
    const auto damaged = static_cast<int>(random() % kElements);
    const std::string text = ListText([&](int id) { return id == damaged ? "?" : ""; });
    const StreamedList list = StreamList(text, 1 + round);
    EXPECT_EQ(list.ids, IdsBelow(damaged));
    EXPECT_EQ(list.fault_at, text.find('?'));
  }
}

}  // namespace
}  // namespace tickscope::internal
