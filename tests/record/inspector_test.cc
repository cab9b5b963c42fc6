#include <gtest/gtest.h>

#include "base/error.h"
#include "record/inspector/inspector_flags.h"
#include "record/inspector/joined_profile.h"

namespace tickscope::internal {
namespace {

std::string InspectorAddress(const std::vector<std::string>& words, std::string_view options = "") {
  const InspectorFlags flags = ParseInspectorFlags(words, options);
  return fmt::format("{} {}{}", flags.host, flags.port, flags.opens_at_start ? " open" : "");
}

TEST(InspectorFlags, GiveTheAddressInEachOfNodesForms) {
  EXPECT_EQ(InspectorAddress({"node", "--inspect", "1234"}), "127.0.0.1 9229 open");
  EXPECT_EQ(InspectorAddress({"node", "--inspect-port", "0", "a.js"}), "127.0.0.1 0");
  EXPECT_EQ(InspectorAddress({"node", "--inspect-brk=[::1]:4000"}), "[::1] 4000 open");
  EXPECT_EQ(InspectorAddress({"node", "--inspect_port=[::1]"}), "[::1] 9229");
  EXPECT_EQ(InspectorAddress({"node", "--inspect-port=4000"}, "--inspect-port=0.0.0.0:5000"),
            "0.0.0.0 4000");
}

TEST(InspectorFlags, AreNotTakenFromTheScriptsArguments) {
  EXPECT_EQ(InspectorAddress({"node", "a.js", "--inspect=4000"}), "127.0.0.1 9229");
}

TEST(InspectorFlags, NameWhatStandsInTheSignalsWay) {
  const auto obstacle = [](std::string_view options) {
    return ParseInspectorFlags({"node"}, options).signal_obstacle;
  };
  EXPECT_EQ(obstacle("--report-signal SIGUSR1"), "--report-signal=SIGUSR1");
  EXPECT_EQ(obstacle("--report-signal=SIGUSR2"), "");
  EXPECT_EQ(obstacle("--permission"), "--permission");
  EXPECT_EQ(obstacle("--permission --allow-inspector"), "");
}

void AddPart(JoinedProfile& joined, std::string text) {
  joined.Add(JsonDocument(std::move(text), "part").root());
}

TEST(JoinedProfile, MatchesCallsByPathAndKeepsTimes) {
  JoinedProfile joined;
  AddPart(joined, R"({"startTime":1000,"endTime":1030,"samples":[2,2],"timeDeltas":[10,10],"nodes":[
      {"id":1,"callFrame":{"functionName":"root"},"children":[2]},
      {"id":2,"callFrame":{"functionName":"f"},"positionTicks":[{"line":7,"ticks":2}]}]})");
  AddPart(joined, R"({"startTime":1100,"endTime":1120,"samples":[3,2],"timeDeltas":[5,6],"nodes":[
      {"id":1,"callFrame":{"functionName":"root"},"children":[2,3]},
      {"id":2,"callFrame":{"functionName":"g"}},
      {"id":3,"callFrame":{"functionName":"f"},"positionTicks":[{"line":7,"ticks":1}]}]})");
  StringSink out;
  joined.Write(out);
  EXPECT_EQ(out.text().substr(out.text().find("\"startTime")),
            R"("startTime":1000,"endTime":1120,"samples":[2,2,2,3],"timeDeltas":[10,10,85,6]})");
  const JsonDocument document(out.text(), "joined");
  const Json nodes = document.root()["nodes"];
  EXPECT_EQ(nodes.size(), 3);
  EXPECT_EQ(nodes[1]["positionTicks"][0]["ticks"].Integer(), 3);
  EXPECT_EQ(nodes[2]["callFrame"]["functionName"].String(), "g");
}

TEST(JoinedProfile, RefusesADamagedPart) {
  for (const char* fields : {R"("nodes":[{"id":1},{"id":2,"children":[2]}])",
                             R"("nodes":[{"id":1}],"samples":[2],"timeDeltas":[1])",
                             R"("nodes":[{"id":1}],"samples":[1],"timeDeltas":[1e300])",
                             R"("nodes":[{"id":1}],"samples":[1])"}) {
    JoinedProfile joined;
    EXPECT_THROW(AddPart(joined, fmt::format(R"({{"startTime":0,"endTime":9,{}}})", fields)), Error)
        << fields;
  }
}

}  // namespace
}  // namespace tickscope::internal
