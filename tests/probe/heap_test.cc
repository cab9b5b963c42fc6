#include <gmock/gmock.h>

#include <random>

#include "probe/v8/code_reader.h"
#include "probe/v8/tables.h"
#include "support/made_up_memory.h"

namespace tickscope::internal {
namespace {

// A heap like that of V8 12, with one script of two functions.
class MadeUpHeap : public testing::Test {
 protected:
  static constexpr int kOneByte = 8, kTwoByte = 0, kConcatenated = 33, kSliced = 35;
  static constexpr Tagged Smi(int32_t number) { return static_cast<Tagged>(number) << 32; }

  MadeUpHeap() {
    Set(map_of_maps, 0, map_of_maps);
    script = Object(layout.type.script,
                    {Text("function one() {\n  a();\n}\nfunction two() {\n  b();\n}\n"),
                     Text("/app.js"), Smi(0), Smi(0), 0, 0, 0, Smi(5), 0, 0, 0, 0, 0, 0});
  }

  Tagged Words(const std::vector<Tagged>& words) {
    memory.bytes.resize((memory.bytes.size() + 15) / 16 * 16);
    const Tagged object = MadeUpMemory::kStart + memory.bytes.size() + 1;
    memory.bytes.append(reinterpret_cast<const char*>(words.data()), 8 * words.size());
    return object;
  }
  Tagged Object(int type, std::vector<Tagged> fields) {
    fields.insert(fields.begin(), Words({map_of_maps, Smi(type)}));
    return Words(fields);
  }
  void Set(Tagged object, size_t offset, Tagged value) {
    std::memcpy(&memory.bytes[object - 1 - MadeUpMemory::kStart + offset], &value, 8);
  }
  Tagged Bytes(int type, size_t length, std::string_view bytes) {
    const Tagged object = Object(type, {Smi(static_cast<int32_t>(length))});
    memory.bytes += bytes;
    return object;
  }
  Tagged Text(std::string_view latin1) { return Bytes(kOneByte, latin1.size(), latin1); }

  // Bytecode whose only position is `offset`, with its function's closure.
  std::pair<Tagged, Tagged> Compiled(std::string_view name, int32_t start, int offset) {
    const int step = 4 * (offset + 1);
    const std::string table = {2, static_cast<char>(step | 0x80), static_cast<char>(step >> 7)};
    const Tagged bytecode = Object(layout.type.bytecode_array,
                                   {Smi(4), 0, Bytes(190, table.size(), table), 0, 0, 0, 0, 0});
    const Tagged scope = Object(layout.type.scope_info,
                                {Smi(1 << 12), Smi(0), Smi(0), Text(name), Smi(0), Smi(start)});
    const Tagged shared =
        Object(layout.type.shared_function, {bytecode, scope, 0, script, 0, Smi(start)});
    return {bytecode, Object(layout.type.first_closure, {0, 0, 0, shared})};
  }

  // "name:line" for a frame that runs this bytecode for this closure, or "" if it is not trusted.
  std::string FrameOf(Tagged bytecode, Tagged closure) {
    LiveCode* found = code.FindBytecode(bytecode);
    if (found == nullptr || !code.Claim(*found, closure) || code.FramesAt(*found, 1).empty())
      return "";
    const FrameId frame = code.FramesAt(*found, 1).front();
    const Profile& profile = builder.profile();
    return fmt::format("{}:{}", profile.strings[profile.FunctionOf(frame).name],
                       profile.frames[frame].line);
  }

  const V8Layout layout = [] {
    V8Layout made{.version = 1204,
                  .code = {8, 16, 40, 48, 52},
                  .bytecode = {24, 64},
                  .shared = {16, 32},
                  .closure_shared = 32,
                  .first_scope_variable = 3};
    made.type = {.code = 206,
                 .bytecode_array = 205,
                 .interpreter_data = 207,
                 .shared_function = 274,
                 .scope_info = 272,
                 .script = 167,
                 .first_closure = 2066,
                 .last_closure = 2082};
    return made;
  }();
  MadeUpMemory memory;
  const Heap heap{memory, layout};
  ProfileBuilder builder;
  FunctionReader functions{heap, builder};
  CodeReader code{heap, functions};
  const Tagged map_of_maps = Words({0, Smi(255)});
  Tagged script = 0;
};

TEST_F(MadeUpHeap, ReadsStringsOfEveryShape) {
  const Tagged wide = Bytes(kTwoByte, 3, std::string_view("\x3d\xd8\x00\xde\x3d\xd8", 6));
  const Tagged joined = Object(kConcatenated, {Smi(7), Text("caf\xe9"), wide});
  EXPECT_EQ(heap.String(joined, 100), "café😀\ufffd");
  EXPECT_EQ(heap.String(Object(kSliced, {Smi(4), joined, Smi(2)}), 100), "fé😀");
  EXPECT_EQ(heap.String(joined, 6), std::nullopt);
  EXPECT_EQ(heap.String(Object(kSliced, {Smi(4), joined, Smi(5)}), 100), std::nullopt);
  Set(joined, 16, joined);
  EXPECT_EQ(heap.String(joined, 100), std::nullopt);
  EXPECT_EQ(heap.String(script, 100), std::nullopt);
}

TEST_F(MadeUpHeap, CodeThatAnotherFunctionOwnsIsNotNamed) {
  const auto [one, closure_of_one] = Compiled("one", 12, 19);
  const auto [two, closure_of_two] = Compiled("two", 38, 45);
  EXPECT_EQ(FrameOf(one, closure_of_two), "");
  EXPECT_EQ(FrameOf(one, closure_of_one), "one:2");
  EXPECT_EQ(FrameOf(two, closure_of_two), "two:5");
  EXPECT_EQ(FrameOf(one, closure_of_two), "");
}

TEST_F(MadeUpHeap, NoticesCodeThatTookTheAddressOfOther) {
  const auto [one, closure_of_one] = Compiled("one", 12, 19);
  const auto [two, closure_of_two] = Compiled("two", 38, 45);
  EXPECT_EQ(FrameOf(one, closure_of_one), "one:2");
  Set(one, 24, heap.Field(two, 24));
  Set(heap.Field(closure_of_two, 32), 8, one);
  EXPECT_EQ(FrameOf(one, closure_of_two), "");
  code.SetTime(100'000);
  EXPECT_EQ(FrameOf(one, closure_of_two), "two:5");
}

TEST_F(MadeUpHeap, NoticesAFunctionThatTookAllTheAddressesOfAnother) {
  const auto [bytecode, closure] = Compiled("one", 12, 19);
  EXPECT_EQ(FrameOf(bytecode, closure), "one:2");
  Set(script, 64, Smi(6));
  Set(heap.Field(heap.Field(closure, 32), 16), 32, Text("heir"));
  code.Distrust();
  EXPECT_EQ(FrameOf(bytecode, closure), "heir:2");
}

TEST_F(MadeUpHeap, FollowsAClosureThatTheCollectorHasMoved) {
  const auto [one, closure] = Compiled("one", 12, 19);
  EXPECT_EQ(FrameOf(one, Words({closure - 1, 0})), "one:2");
}

TEST_F(MadeUpHeap, AScriptWhoseTextIsBeingMovedGetsItsLinesLater) {
  const auto [one, closure] = Compiled("one", 12, 19);
  const Tagged text = heap.Field(script, 8);
  Set(script, 8, Words({text - 1, 0}));
  EXPECT_EQ(FrameOf(one, closure), "");
  Set(script, 8, text);
  code.SetTime(100'000);
  EXPECT_EQ(FrameOf(one, closure), "one:2");
}

// Whatever is overwritten with other words of the heap, reading ends, and the sanitizers stay
// quiet.
TEST_F(MadeUpHeap, SurvivesDamage) {
  const auto [one, closure] = Compiled("one", 12, 19);
  const std::string sound = memory.bytes;
  std::mt19937 random(1);
  size_t named = 0;
  for (int round = 0; round < 2000; ++round) {
    memory.bytes = sound;
    for (int i = 0; i < 6; ++i)
      memory.bytes.replace(random() % (sound.size() / 8) * 8, 8, sound,
                           random() % (sound.size() / 8) * 8, 8);
    FunctionReader fresh_functions(heap, builder);
    CodeReader fresh(heap, fresh_functions);
    LiveCode* found = fresh.FindBytecode(one);
    if (found != nullptr && fresh.Claim(*found, closure)) named += fresh.FramesAt(*found, 1).size();
    EXPECT_EQ(fresh.FindMachineCode(MadeUpMemory::kStart + random() % sound.size()), nullptr);
  }
  EXPECT_THAT(named, testing::AllOf(testing::Gt(0U), testing::Lt(1500U)));
}

TEST(BaselinePositions, FollowWideBytecodesAndRefuseATableOfAnotherLength) {
  // Four prefixes, and a bytecode of two, three or five bytes.
  const V8Layout layout{.bytecode_sizes = "\1\1\1\1\2\1\1\1\1\3\1\1\1\1\5"};
  const std::string_view bytecode("\4a\0\4aa\4a", 8);
  const PositionTable positions({{0, {10}}, {2, {20}}, {6, {30}}}, {});
  const PositionTable placed(
      PlaceBaselineCode("\5\7\x09\3", bytecode, positions, layout).value_or(PositionEntries()), {});
  std::vector<int> offsets;
  for (const uint64_t at : {4, 5, 11, 12, 20, 21})
    offsets.push_back(placed.At(at).value_or(PositionTable::Position()).script_offset);
  EXPECT_THAT(offsets, testing::ElementsAre(-1, 10, 10, 20, 20, 30));
  EXPECT_FALSE(PlaceBaselineCode("\5\7\x09", bytecode, positions, layout));
  EXPECT_FALSE(PlaceBaselineCode("\5\7\x09\3\3", bytecode, positions, layout));
}

}  // namespace

}  // namespace tickscope::internal
