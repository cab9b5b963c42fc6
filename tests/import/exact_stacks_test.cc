#include "import/samples/exact_stacks.h"

#include <gmock/gmock.h>

#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

// A log and a sample file of one thread. A stack is written as its frames' names, outermost first.
// A name in capitals is native.
class ExactStacksTest : public testing::Test {
 protected:
  using Names = std::vector<std::string>;

  static StackId StackOf(const Names& names, ProfileBuilder& builder) {
    StackId stack = StackTree::kRoot;
    for (const std::string& name : names) {
      const FunctionKind kind = name == kTruncatedName ? FunctionKind::kMarker
                                : name[0] == '('       ? FunctionKind::kUnknown
                                : name[0] < 'a'        ? FunctionKind::kNative
                                                       : FunctionKind::kJs;
      stack = builder.profile().stacks.Intern(
          stack, builder.InternFrame({.code = builder.InternCode(kind, name)}));
    }
    return stack;
  }

  void Logged(Micros ms, uint64_t address, const Names& names) {
    thread_.AddTick({.time = ms * 1000, .stack = StackOf(names, log_)});
    addresses_.push_back(address);
  }
  void Exact(Micros ms, uint64_t address, const Names& names) {
    batch_.ticks.push_back({ms * 1000, StackOf(names, exact_), VmState::kJs, address});
  }

  std::vector<Names> Joined() {
    SampleFileWriter writer({.trigger = SampleTrigger::kV8Tick}, false);
    thread_.thread().has_times = true;
    std::move(thread_).Finish({});
    Profile profile = std::move(log_).Finish();
    Notes notes;
    ExactStacks(writer.HeaderLine() + "\n" + writer.BatchLine(exact_.profile(), batch_), "f", notes)
        .Apply(addresses_, profile);
    std::vector<Names> stacks;
    for (const Sample& sample : profile.threads[ThreadId{0}].samples) {
      stacks.emplace_back();
      for (const FrameId frame : profile.stacks.Labels(sample.stack))
        stacks.back().emplace_back(profile.strings[profile.FunctionOf(frame).name]);
    }
    return stacks;
  }

 private:
  ProfileBuilder log_;
  ThreadBuilder thread_{log_, "log"};
  std::vector<uint64_t> addresses_;
  ProfileBuilder exact_;
  SampleBatch batch_;
};

TEST_F(ExactStacksTest, ATickGetsOnlyTheStackOfItsOwnInstruction) {
  Logged(1, 0x10, {"early"});  // Before the sampler started.
  Logged(12, 0x20, {"a"});
  Logged(12, 0, {"(unknown)"});
  Logged(12, 0, {"(unknown)"});
  Logged(13, 0x40, {"a"});
  Logged(14, 0x50, {"missed"});
  Logged(200, 0x60, {"late"});
  Exact(5, 0x20, {"a", "first"});
  Exact(6, 0x30, {"a", "prologue"});
  Exact(6, 0x34, {"a", "prologue"});
  Exact(7, 0x40, {"a", "third"});
  Exact(8, 0x60, {"dropped"});  // V8's queue was full.
  EXPECT_EQ(Joined(), (std::vector<Names>{{"early"},
                                          {"a", "first"},
                                          {"a", "prologue"},
                                          {"a", "prologue"},
                                          {"a", "third"},
                                          {"missed"},
                                          {"late"}}));
}

TEST_F(ExactStacksTest, TheBetterStackWins) {
  const std::vector<std::pair<Names, Names>> ticks = {
      {{"a", "PARSE"}, {"MAIN", "a", "CALL", "b", "JSON", "PARSE"}},
      {{"a", "b"}, {"a", "(unreadable)"}},
      {{"a", "b"}, {"(truncated)", "b"}},
      {{"POLL"}, {"MAIN", "LOOP", "POLL"}},
      {{"(unknown)"}, {"MAIN", "ADDON"}}};
  for (size_t i = 0; i < ticks.size(); ++i) {
    Logged(static_cast<Micros>(i + 1), i + 1, ticks[i].first);
    Exact(static_cast<Micros>(i + 1), i + 1, ticks[i].second);
  }
  EXPECT_EQ(Joined(),
            (std::vector<Names>{
                {"a", "b", "JSON", "PARSE"}, {"a", "b"}, {"a", "b"}, {"POLL"}, {"ADDON"}}));
}

}  // namespace

}  // namespace tickscope::internal
