#include "symbols/objects/elf_placement.h"

#include <gmock/gmock.h>

namespace tickscope::internal {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<uint64_t> Biases(const ElfLayout& layout, std::vector<Mapping> mappings,
                             bool starts_exclude_file_offset = true) {
  std::vector<uint64_t> biases;
  for (const ElfPlacement& placement :
       PlaceElf(layout, {"", std::move(mappings), 0, starts_exclude_file_offset})) {
    biases.push_back(placement.bias);
  }
  return biases;
}

// As in Node's own builds: stubs, the text, and a page on a 2 MiB boundary.
ElfLayout NodeLayout(uint64_t text_size = 0x1a8bca0) {
  return {{{0x76f000, 0xb6f000, 0x1e90},
           {0x772000, 0xb72000, text_size},
           {0x2200000, 0x2600000, 0x1f1}},
          true};
}

TEST(ElfPlacementTest, EachSegmentMustEndWhereAMappingDoes) {
  const std::vector<Mapping> mappings = {
      {0x400000, 0xb71000}, {0x400000, 0x25fe000}, {0x400000, 0x2601000}};
  EXPECT_THAT(Biases(NodeLayout(), mappings), ElementsAre(0));
  EXPECT_THAT(Biases(NodeLayout(0x1a8aca0), mappings), IsEmpty());
  EXPECT_THAT(Biases(NodeLayout(0x1a8cca0), mappings), IsEmpty());
}

TEST(ElfPlacementTest, FixedAddressFileDoesNotMove) {
  EXPECT_THAT(Biases(NodeLayout(), {{0x500000, 0x26fe000}}), IsEmpty());
}

TEST(ElfPlacementTest, LargePagesLeaveAHole) {
  EXPECT_THAT(Biases(NodeLayout(), {{0x400000, 0xc00000}, {0x400000, 0x25fe000}}), ElementsAre(0));
  EXPECT_THAT(Biases(NodeLayout(), {{0xb72000, 0xc00000}, {0x2400000, 0x25fe000}}, false),
              ElementsAre(0));
  EXPECT_THAT(Biases(NodeLayout(), {{0xb72000, 0xc00000}}, false), IsEmpty());
}

TEST(ElfPlacementTest, SegmentsWithDifferentStartsFitTogetherOrAlone) {
  const ElfLayout lld{{{0x1500, 0x2500, 0x3000}, {0x4500, 0x8500, 0x100}}};
  const Mapping first{0x71000, 0x76000}, second{0x74000, 0x79000};
  EXPECT_THAT(Biases(lld, {first, second}), ElementsAre(0x70000));
  EXPECT_THAT(Biases(lld, {first}), IsEmpty()) << "both end in the same page of the file";
  EXPECT_THAT(Biases(lld, {{0x72000, 0x76000}}, false), ElementsAre(0x70000));
  EXPECT_THAT(Biases(lld, {{0x78000, 0x79000}}, false), ElementsAre(0x70000));
}

TEST(ElfPlacementTest, KernelMayJoinNeighbouringSegments) {
  const ElfLayout layout{{{0x1000, 0x1000, 0x800}, {0x2000, 0x2000, 0x800}}};
  EXPECT_THAT(Biases(layout, {{0x71000, 0x73000}}, false), ElementsAre(0x70000));
  EXPECT_THAT(Biases(layout, {{0x70000, 0x72000}, {0x70000, 0x73000}}), ElementsAre(0x70000));
}

TEST(ElfPlacementTest, FileMayBeLoadedTwice) {
  EXPECT_THAT(Biases({{{0x1000, 0x1000, 0x800}}}, {{0x70000, 0x72000}, {0x90000, 0x92000}}),
              ElementsAre(0x70000, 0x90000));
}

TEST(ElfPlacementTest, LargerPagesOnlyWhereTheProcessorHasThem) {
  ElfLayout layout{{{0, 0, 0x12345}}};
  EXPECT_THAT(Biases(layout, {{0x100000, 0x120000}}), IsEmpty());
  layout.may_have_large_pages = true;
  EXPECT_THAT(Biases(layout, {{0x100000, 0x120000}}), ElementsAre(0x100000));
  EXPECT_THAT(Biases(layout, {{0x100000, 0x114000}}), ElementsAre(0x100000));
}

}  // namespace
}  // namespace tickscope::internal
