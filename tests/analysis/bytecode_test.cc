#include <fmt/core.h>
#include <gtest/gtest.h>

#include "analysis/bytecode/bytecode_report.h"
#include "import/jsc/listing.h"
#include "support/log_text.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

// "name: OFFSET=TICKS/IN_CALL ... ?=TICKS" for each block, then "OPCODE=TICKS/IN_CALL ...".
std::string BytecodeCounts(std::string_view profile, std::string_view listing_text = "") {
  Loaded loaded = LoadText(profile);
  ListingsByHash listings;
  Input input("listing", listing_text);
  ReadJscListings(input, listings);
  const auto sources = std::make_shared<SourceReader>(loaded.profile);
  const View view = BuildView(loaded.profile, {}, Detail::kLine, loaded.notes, sources);
  const BytecodeReport report = BuildBytecodeReport(view, *sources, listings);
  std::string text;
  for (const BytecodeBlock& block : report.blocks) {
    text += fmt::format("{}:", view.functions[block.function].name);
    for (const auto& [row, weight] : block.rows)
      text += fmt::format(" {}={}/{}", row.offset, weight.all.ticks, weight.in_call.ticks);
    text += fmt::format(" ?={}\n", block.without_instruction.ticks);
  }
  for (const auto& [name, weight, arrival] : report.opcodes)
    text += fmt::format("{}={}/{} ", name, weight.all.ticks, weight.in_call.ticks);
  return text;
}

TEST(Bytecode, V8PlacesAnOpcodeOnlyWhereItCanBe) {
  const std::string log = std::string(kLogHead) + R"(code-creation,BytecodeHandler,0,1,0x100,16,Ldar
code-creation,BytecodeHandler,0,1,0x200,16,AddSmi.Wide
code-creation,Builtin,2,1,0x300,16,MathSqrt
code-creation,JS,9,1,0x1000,12,f /a.js:1:1,0x9000,~
code-disassemble,0x1000,INTERPRETED_FUNCTION,Parameter count 1\n 5 S> 0x1000 @ 0 : 0b 03 Ldar a0\n 0x1002 @ 2 : 00 44 AddSmi.Wide [300]\n 0x1006 @ 6 : 0b 03 Ldar a0\n 0x1008 @ 8 : 5e CallProperty0 r0\nConstant pool (size = 0)\n
tick,0x100,1000,0,0x0,0,0x1000
tick,0x200,2000,0,0x0,0,0x1000
tick,0x200,3000,0,0x0,0,0x1008
tick,0x300,4000,0,0x0,0,0x1008
)";
  EXPECT_EQ(BytecodeCounts(log),
            "f: 0=0/0 2=2/0 6=0/0 8=1/1 ?=1\nAddSmi=2/0 CallProperty0=1/1 Ldar=1/0 ");
}

constexpr std::string_view kJscTraces = R"({"interval":0.001,"traces":[
{"timestamp":5.001,"frames":[{"sourceID":1,"name":"f","location":"#Aa:DFG:bc#4cp#1","line":2,"category":"DFG"}]},
{"timestamp":5.002,"frames":[{"sourceID":4294967295,"name":"parse","location":"#<nil>:None:<nil>"},
  {"sourceID":1,"name":"f","location":"#Aa:LLInt:bc#9","line":3,"category":"LLInt"}]},
{"timestamp":5.003,"frames":[{"sourceID":1,"name":"f","location":"#<nil>:None:<nil>"}]},
{"frames":7}],"sources":[{"sourceID":1,"url":"/a.js"}]})";

TEST(Bytecode, JavaScriptCoreJoinsTiersAndListingsByHash) {
  constexpr std::string_view kListing =
      "other output\nf#Aa:[0x1->0x2, NoneFunctionCall, 9]: 3 instructions (0 16-bit)\n"
      "[   0] enter   \n[   4] *iterator_next  done:loc1\n[   9] call dst:loc5\n";
  EXPECT_EQ(BytecodeCounts(kJscTraces, kListing),
            "f: 0=0/0 4=1/0 9=1/1 ?=1\ncall=1/1 iterator_next=1/0 ");
  EXPECT_EQ(BytecodeCounts(kJscTraces), "f: 4=1/0 9=1/1 ?=1\n");
  EXPECT_EQ(LoadText(kJscTraces).NoteKinds(), "damaged-entry");
}

}  // namespace
}  // namespace tickscope::internal
