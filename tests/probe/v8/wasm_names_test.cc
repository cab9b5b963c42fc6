#include "probe/v8/wasm_names.h"

#include <gtest/gtest.h>

namespace tickscope::internal {
namespace {

std::string WasmBytes(std::initializer_list<uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

std::string WasmCounted(const std::string& bytes) {
  std::string count;
  size_t rest = bytes.size();
  for (; rest >= 128; rest >>= 7) count += static_cast<char>(rest | 128);
  return count + static_cast<char>(rest) + bytes;
}

std::string WasmSection(uint8_t id, const std::string& bytes) {
  return WasmBytes({id}) + WasmCounted(bytes);
}

std::string WasmImport(std::initializer_list<uint8_t> description) {
  return WasmCounted("host") + WasmCounted("thing") + WasmBytes(description);
}

// A module that imports one thing of each kind and a second function, and defines functions 2 to 4.
std::string WasmModuleWith(const std::string& sections) {
  const std::string imports = WasmBytes({6}) + WasmImport({0, 0}) +
                              WasmImport({1, 0x63, 0x70, 1, 1, 0x80, 1}) + WasmImport({2, 0, 1}) +
                              WasmImport({3, 0x7f, 1}) + WasmImport({4, 0, 0}) + WasmImport({0, 0});
  return WasmBytes({0, 'a', 's', 'm', 1, 0, 0, 0}) + WasmSection(2, imports) +
         WasmSection(3, WasmBytes({3, 0, 0, 0})) + sections;
}

// It exports functions 2 and 3, the latter twice, and global 4.
std::string WasmExports() {
  return WasmSection(7, WasmBytes({4}) + WasmCounted("two") + WasmBytes({0, 2}) +
                            WasmCounted("three") + WasmBytes({0, 3}) + WasmCounted("again") +
                            WasmBytes({0, 3}) + WasmCounted("global") + WasmBytes({3, 4}));
}

std::string WasmNameSection(const std::string& function_names) {
  return WasmSection(0, WasmCounted("name") + WasmSection(0, WasmCounted("module")) +
                            WasmSection(1, function_names));
}

// The names of functions 0 to 5, with "-" for each that has none.
std::string ListWasmNames(const std::string& module, size_t* bytes_read = nullptr) {
  const auto names = WasmNames::Read(module.size(), [&](uint64_t offset, size_t size) {
    EXPECT_LE(offset + size, module.size());
    if (bytes_read != nullptr) *bytes_read += size;
    return std::optional(module.substr(static_cast<size_t>(offset), size));
  });
  if (!names) return "no module";
  std::string list;
  for (uint32_t index = 0; index < 6; ++index)
    list += (index == 0 ? "" : " ") + names->NameOf(index).value_or("-");
  return list;
}

TEST(WasmNames, PrefersTheNameSectionToAnExportAndThatToTheIndex) {
  const std::string names =
      WasmNameSection(WasmBytes({3, 0}) + WasmCounted("imported") + WasmBytes({2}) +
                      WasmCounted("given") + WasmBytes({3, 0}));
  EXPECT_EQ(ListWasmNames(WasmModuleWith(WasmExports() + names)),
            "- - given three wasm-function[4] -");
}

TEST(WasmNames, SkipsTheCodeAndOtherCustomSections) {
  const std::string filler(100'000, '\1');
  const std::string module =
      WasmModuleWith(WasmSection(10, filler) + WasmSection(0, WasmCounted("names") + filler) +
                     WasmNameSection(WasmBytes({1, 4}) + WasmCounted("last")));
  size_t bytes_read = 0;
  EXPECT_EQ(ListWasmNames(module, &bytes_read), "- - wasm-function[2] wasm-function[3] last -");
  EXPECT_LT(bytes_read, 1000U);
}

TEST(WasmNames, KeepsTheNamesBeforeDamageAndNoPartOfOne) {
  const std::string names = WasmNameSection(WasmBytes({0xff, 0xff, 0xff, 0xff, 0x0f, 2}) +
                                            WasmCounted("a\xff") + WasmBytes({3, 9}) + "cut");
  EXPECT_EQ(ListWasmNames(WasmModuleWith(WasmExports() + names)),
            "- - a\ufffd three wasm-function[4] -");
}

TEST(WasmNames, RefusesWhatIsNotAModule) {
  const std::string header = WasmModuleWith("").substr(0, 8);
  EXPECT_EQ(ListWasmNames(""), "no module");
  EXPECT_EQ(ListWasmNames("x" + WasmModuleWith("").substr(1)), "no module");
  EXPECT_EQ(ListWasmNames(WasmModuleWith(WasmBytes({10, 5, 0}))), "no module");
  EXPECT_EQ(ListWasmNames(WasmModuleWith(std::string(30, '\xff'))), "no module");
  // Without the number of imported functions, no index can be checked.
  EXPECT_EQ(ListWasmNames(header + WasmSection(2, WasmBytes({1}) + WasmImport({9, 0}))),
            "no module");
  EXPECT_EQ(ListWasmNames(header + WasmSection(2, WasmBytes({2}) + WasmImport({0, 0}))),
            "no module");
  EXPECT_FALSE(WasmNames::Read(100, [&](uint64_t offset, size_t) {
    return offset == 0 ? std::optional(header) : std::nullopt;
  }));
}

TEST(WasmNames, ReadsNothingOutsideAModuleThatIsCutOrChangedAnywhere) {
  const std::string module =
      WasmModuleWith(WasmExports() + WasmNameSection(WasmBytes({1, 2}) + WasmCounted("given")));
  for (size_t at = 0; at < module.size(); ++at) {
    EXPECT_EQ(ListWasmNames(module.substr(0, at)).find("giv"), std::string::npos);
    for (const char byte : {'\0', '\x7f', '\x80', '\xff'}) {
      std::string changed = module;
      changed[at] = byte;
      ListWasmNames(changed);
    }
  }
}

}  // namespace
}  // namespace tickscope::internal
