#include <gmock/gmock.h>

#include "os/files/real_files.h"
#include "probe/v8/layout.h"
#include "symbols/toolchain.h"

namespace tickscope::internal {
namespace {

class LiveBinary : public BinaryTest {
 protected:
  Binary Link(const std::string& assembly) {
    folder.Write("code.s", assembly);
    Shell(
        "clang --target=x86_64-linux-gnu -fuse-ld=lld -nostdlib -shared -Wl,--eh-frame-hdr code.s "
        "-o code.so");
    return Binary(RealFiles().Map(folder.PathOf("code.so")));
  }

  static std::string Constant(const std::string& name, int value) {
    return fmt::format(".data\n.globl {0}\n{0}: .long {1}\n.size {0}, 4\n", name, value);
  }
  static std::string Version(int major, int minor) {
    return Constant("_ZN2v88internal7Version6major_E", major) +
           Constant("_ZN2v88internal7Version6minor_E", minor);
  }
};

// "register+offset", with the frame pointer's slot if it is saved, for the instruction at a label.
std::string RuleAt(Binary& binary, std::string_view label) {
  const std::optional<UnwindRule> rule =
      binary.SpotAt(binary.FindSymbol(label).value_or(RawSymbol()).start).rule;
  if (!rule) return "none";
  if (rule->is_outermost) return "outermost";
  return fmt::format(
      "r{}+{}{}{}", rule->base_register, rule->base_offset,
      rule->base_addend ? fmt::format(" loaded +{}", *rule->base_addend) : "",
      rule->saved_frame_pointer ? fmt::format(" saved at {}", *rule->saved_frame_pointer) : "");
}

TEST_F(LiveBinary, ReadsTheRulesForUnwinding) {
  REQUIRE_TOOLS("clang", "ld.lld");
  Binary binary = Link(R"(
    at_entry: .cfi_startproc; push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
    at_pushed: mov %rsp, %rbp; .cfi_def_cfa_register %rbp
    at_body: .fill 300, 1, 0x90; .cfi_remember_state; pop %rbp; .cfi_def_cfa %rsp, 8; .cfi_restore %rbp
    at_return: ret; .cfi_restore_state
    at_tail: nop; .cfi_escape 0x0f, 5, 0x77, 0x28, 0x06, 0x23, 0x08
    at_aligned: nop; .cfi_endproc
    at_gap: nop
    at_start: .cfi_startproc; .cfi_undefined %rip; nop; .cfi_endproc
  )");
  EXPECT_EQ(RuleAt(binary, "at_entry"), "r7+8");
  EXPECT_EQ(RuleAt(binary, "at_pushed"), "r7+16 saved at -16");
  EXPECT_EQ(RuleAt(binary, "at_body"), "r6+16 saved at -16");
  EXPECT_EQ(RuleAt(binary, "at_return"), "r7+8");
  EXPECT_EQ(RuleAt(binary, "at_tail"), "r6+16 saved at -16");
  EXPECT_EQ(RuleAt(binary, "at_aligned"), "r7+40 loaded +8 saved at -16");
  EXPECT_EQ(RuleAt(binary, "at_gap"), "none");
  EXPECT_EQ(RuleAt(binary, "at_start"), "outermost");
}

TEST_F(LiveBinary, AnUnknownLayoutIsSaidToBeOne) {
  REQUIRE_TOOLS("clang", "ld.lld");
  const auto refusal = [&](const std::string& assembly, const char* words) {
    const Binary binary = Link(assembly);
    EXPECT_THAT([&] { ReadV8Layout(binary); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
  };
  refusal(Version(15, 2) + Constant("v8dbg_TaggedSize", 8), "layout of V8 15.2 is unknown");
  refusal(Version(13, 6) + Constant("v8dbg_TaggedSize", 4), "compresses pointers");
  refusal(Version(13, 6) + Constant("v8dbg_TaggedSize", 8), "stripped");
}

}  // namespace

}  // namespace tickscope::internal
