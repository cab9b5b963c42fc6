#include "present/words/bytecode_caveats.h"

#include <fmt/core.h>

#include "present/words/units.h"

namespace tickscope::internal {

std::vector<std::string> BytecodeCaveats(const View& view, const BytecodeReport& report) {
  std::vector<std::string> caveats;
  // Adds a caveat if it concerns any samples. "{}" in its text stands for their share.
  const auto add = [&](Weight concerned, std::string_view text) {
    if (concerned.ticks == 0) return;
    caveats.push_back(
        fmt::format(fmt::runtime(text), FormatWholePercent(Share(concerned, view.total))));
  };
  if (view.total.ticks < kFewestBytecodeSamples) {
    caveats.push_back(fmt::format("Fewer than {} samples say too little; profile a longer run.",
                                  kFewestBytecodeSamples));
  }

  const EngineCoverage& v8 = report.Of(SamplerKind::kV8);
  add(v8.compiled,
      "{} of samples ran in V8's compiled code, which has no opcodes or instructions. "
      "`node --jitless` keeps a program in the interpreter.");
  add(v8.without_listing,
      "{} of samples are in V8 bytecode that was logged without a listing, so they have no "
      "instruction, and no opcode when in a call. `tickscope run --bytecode` records listings.");
  add(v8.in_blocks - v8.compiled,
      "V8 logs which opcode runs, but not where. Counts for instructions and their lines are "
      "rough: they hold the samples whose opcode or call leaves little doubt. In call means in a "
      "builtin or in C++, and is rough too.");

  const EngineCoverage& jsc = report.Of(SamplerKind::kJavaScriptCore);
  add(jsc.without_listing,
      "{} of samples have no opcode, for want of their block's listing. Pass what `jsc -d` prints "
      "as --listing, or record with `tickscope run --bytecode`.");
  add(jsc.compiled,
      "{} of samples ran in JavaScriptCore's compiled code. Their instruction is the one that the "
      "machine code came from, which is rough, and wrong unless alwaysGeneratePCToCodeOriginMap "
      "was on. useJIT=0 keeps a program in the interpreter.");
  add(jsc.in_blocks,
      "JavaScriptCore gives lines only for sampled instructions. In call means in a host function, "
      "a regular expression or, where the traces show it, the engine's own C++.");

  add(report.Of(SamplerKind::kEmbedded).without_listing,
      "{} of samples have no opcode, because their block was added without instructions.");
  add(report.Of(SamplerKind::kOther).in_blocks,
      "{} of samples come from a format that records no bytecode. Record with `tickscope run "
      "--bytecode`.");
  return caveats;
}

}  // namespace tickscope::internal
