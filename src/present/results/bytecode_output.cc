// The result of `bytecode`: blocks, their instructions and lines, and opcodes.

#include <algorithm>

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/bytecode_caveats.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

std::string TierShares(const BytecodeBlock& block) {
  std::string text;
  for (size_t tier = kTierNames.size() - 1; tier > 0; --tier) {
    const double share = Share(block.tiers[tier], block.weight);
    if (share < 0.1) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", kTierNames[tier],
                        FormatWholePercent(share));
  }
  return text;
}

void WriteBytecodeHeading(std::string_view title, const std::string& detail, ResultWriter& out) {
  out.Heading(ClipEnd(Printable(title), out.style().width / 2), {{"   " + detail}});
}

// Bytecode is weighed in samples, unless the profile measures something other than time.
std::string_view SamplesTitle(const ResultWriter& out) {
  return out.measures_time() ? "samples" : "amount";
}

std::string DescribeSamples(Weight weight, const ResultWriter& out) {
  return out.measures_time() ? FormatCount(weight.ticks, "sample") : out.Format(weight.amount);
}

std::string OfAllSamples(const View& view, Weight part, std::string_view what,
                         const ResultWriter& out) {
  return fmt::format("{} of {} {}",
                     out.measures_time() ? FormatCount(part.ticks) : out.Format(part.amount),
                     DescribeSamples(view.total, out), what);
}

std::span<const BytecodeBlock> ShownBlocks(const BytecodeReport& report, const ResultWriter& out) {
  if (out.options().limit || !out.is_for_people())
    return FirstRows(report.blocks, out.options().Limit(0));
  const auto is_large = [&](auto& block) { return Share(block.weight, report.placed) >= 0.01; };
  return std::span(report.blocks)
      .first(std::count_if(report.blocks.begin(), report.blocks.end(), is_large));
}

void WriteBlockRanking(const View& view, const BytecodeReport& report, ResultWriter& out) {
  WriteBytecodeHeading("Blocks", OfAllSamples(view, report.placed, "are placed in a block", out),
                       out);
  const bool has_tiers =
      AnyOf(report.by_sampler, [](auto& engine) { return engine.compiled.ticks > 0; });
  const std::span<const BytecodeBlock> blocks = ShownBlocks(report, out);
  ResultTable table(out,
                    {.is_indented = true, .more = blocks.empty() ? "small block" : "more block"});
  table.LeaveOut(report.blocks.size() - blocks.size());
  uint64_t rank = 0;
  for (const BytecodeBlock& block : blocks) {
    const SourceFunction& function = view.functions[block.function];
    table.Row().Cell("#", ++rank).Cell(SamplesTitle(out), cell::Samples{block.weight});
    out.Cell("of placed", cell::Percent{block.weight, report.placed, true});
    out.Cell("of all", cell::Percent{block.weight, view.total, true});
    out.Cell("block", cell::Name{function}).Cell("", cell::Definition{function}, Ink::kDim);
    out.Words(
        has_tiers ? "tiers" : "", [&] { return has_tiers ? TierShares(block) : ""; }, Ink::kDim);
  }
  table.End();
}

// In a long listing, text shows only the instructions that are near a sampled one.
bool IsWorthListing(const BytecodeBlock& block, size_t index, const ResultWriter& out) {
  constexpr size_t kShortListing = 40;
  constexpr size_t kContext = 2;
  if (!out.is_for_people() || out.options().limit == 0U || block.rows.size() <= kShortListing)
    return true;
  const size_t end = std::min(index + kContext + 1, block.rows.size());
  return std::any_of(block.rows.begin() + index - std::min(index, kContext),
                     block.rows.begin() + end, [](auto& row) { return row.weight.all.ticks > 0; });
}

void WriteInstructions(const BytecodeBlock& block, ResultWriter& out) {
  ResultTable table(out, {.key = "instructions", .is_indented = true, .hides_zeros = true});
  const auto add = [&](CallSplit weight, uint32_t line, const cell::Value& offset,
                       std::string_view text, Ink ink) {
    table.Row()
        .Cell(SamplesTitle(out), cell::Samples{weight.all}, ink)
        .Cell("", cell::Percent{weight.all, block.weight}, ink);
    out.Cell("in call", cell::Samples{weight.in_call}).Cell("line", cell::OrNull(line), Ink::kDim);
    out.Cell("offset", offset, Ink::kDim).Cell("instruction", cell::Text{text}, ink);
  };
  for (size_t i = 0; i < block.rows.size(); ++i) {
    if (!IsWorthListing(block, i, out)) {
      if (i == 0 || IsWorthListing(block, i - 1, out)) add({}, 0, {}, "...", Ink::kDim);
      continue;
    }
    const auto& [instruction, weight] = block.rows[i];
    const Ink ink = Share(weight.all, block.weight) >= 0.1 ? Ink::kBold
                    : weight.all.ticks > 0                 ? Ink::kPlain
                                                           : Ink::kDim;
    add(weight, instruction.line, instruction.offset,
        instruction.text.empty() ? "(not listed)" : std::string_view(instruction.text), ink);
    out.Field("offset", instruction.offset).Field("line", cell::OrNull(instruction.line));
    out.Field("opcode", cell::OrNull(instruction.opcode))
        .Field("text", cell::OrNull(instruction.text));
    out.Field("ticks", weight.all).Field("in_call", weight.in_call);
  }
  if (!block.rows.empty() && block.without_instruction.ticks > 0)
    add({block.without_instruction}, 0, {}, "(at no known instruction)", Ink::kPlain);
  table.End();
}

// `source` may be null.
void WriteBlockLines(const BytecodeBlock& block, const SourceFile* source, ResultWriter& out) {
  ResultTable table(out, {.key = "lines", .is_indented = true});
  for (const auto& [line, weight] : block.lines) {
    table.Row()
        .Column(SamplesTitle(out), "ticks", cell::Samples{weight})
        .Cell("", cell::Percent{weight, block.weight});
    const std::string_view text = source != nullptr ? Trim(source->Line(line)) : "";
    out.Column("line", "line", line)
        .Cell(source != nullptr ? "source" : "", cell::Text{text.substr(0, 4 * out.style().width)});
  }
  if (const Weight rest = block.without_line; !block.lines.empty() && rest.ticks > 0) {
    table.Row().Cell("", cell::Samples{rest}).Cell("", cell::Percent{rest, block.weight});
    out.Cell("", {}).Cell("", "(on no known line)");
  }
  table.End();
}

void WriteBlockTiers(const BytecodeBlock& block, ResultWriter& out) {
  ResultTable table(out, {.key = "tiers"});
  for (size_t tier = 1; tier < kTierNames.size(); ++tier) {
    if (block.tiers[tier].ticks > 0)
      table.Row().Field("name", kTierNames[tier]).Field("ticks", block.tiers[tier]);
  }
  table.End();
}

// Text gives the details of the ten hottest blocks, and JSON those of all.
void WriteBlockDetails(const View& view, SourceReader& sources, const BytecodeReport& report,
                       ResultWriter& out) {
  ResultTable table(out, {.key = "blocks"});
  size_t rank = 0;
  for (const BytecodeBlock& block :
       FirstRows(ShownBlocks(report, out), out.is_for_people() ? 10 : 0)) {
    const SourceFunction& function = view.functions[block.function];
    table.Row().Field("name", cell::Name{function}).Field("ticks", block.weight);
    out.Field("without_instruction", block.without_instruction)
        .Field("without_line", block.without_line);
    ++rank;
    const SourceFile* source = nullptr;
    if (out.is_for_people() && !(block.rows.empty() && block.lines.empty())) {
      WriteBytecodeHeading(fmt::format("#{} {}", rank, ShortName(function)),
                           ShortPlace(function, out.style().working_folder) + "   " +
                               DescribeSamples(block.weight, out),
                           out);
      source = sources.scripts().TextOf(function.file);
    }
    WriteBlockTiers(block, out);
    WriteInstructions(block, out);
    WriteBlockLines(block, source, out);
  }
  table.End();
}

void WriteOpcodes(const View& view, const BytecodeReport& report, ResultWriter& out) {
  WriteBytecodeHeading("Opcodes",
                       OfAllSamples(view, report.with_opcode, "have a known opcode", out), out);
  ResultTable table(out, {.key = "opcodes", .is_indented = true, .more = "more opcode"});
  for (const auto& [name, weight, arrival] : table.Limit(report.opcodes, 0)) {
    const cell::Samples in_call =
        report.knows_in_call ? cell::Samples{weight.in_call} : cell::Samples{};
    table.Row()
        .Column(SamplesTitle(out), "ticks", cell::Samples{weight.all})
        .Column("in call", "in_call", in_call);
    out.Cell("of opcodes", cell::Percent{weight.all, report.with_opcode, true});
    out.Cell("of all", cell::Percent{weight.all, view.total, true});
    out.Cell("in call, of all", in_call.weight
                                    ? cell::Value(cell::Percent{weight.in_call, view.total, true})
                                    : in_call);
    out.Column("opcode", "name", cell::Text{name});
  }
  table.End();
}

}  // namespace

void WriteBytecode(const View& view, SourceReader& sources, const BytecodeReport& report,
                   ResultWriter& out) {
  out.Begin(view).Field("placed", report.placed).Field("lost_samples", report.lost_ticks);
  out.Say(DescribeTime(view) +
          (report.lost_ticks > 0 ? ", " + FormatCount(report.lost_ticks) + " lost" : ""));
  if (view.total.ticks >= kFewestBytecodeSamples || !out.is_for_people()) {
    if (out.is_for_people()) WriteBlockRanking(view, report, out);
    WriteBlockDetails(view, sources, report, out);
    WriteOpcodes(view, report, out);
  }
  const std::vector<std::string> caveats = BytecodeCaveats(view, report);
  out.List("caveats", caveats);
  for (const std::string& caveat : caveats) {
    const std::vector<std::string_view> words = Split(caveat, ' ');
    out.Say("");
    out.Flow(std::vector<std::string>(words.begin(), words.end()), {}, 1);
  }
}

}  // namespace tickscope::internal
