#include "present/results/bytecode_output.h"

#include <algorithm>
#include <span>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/tables/json_fields.h"
#include "present/tables/text_table.h"
#include "present/words/bytecode_caveats.h"
#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"
#include "source/source_reader.h"

namespace tickscope::internal {
namespace {

template <typename Row>
std::span<const Row> AtMost(size_t limit, const std::vector<Row>& rows) {
  return std::span(rows).first(limit == 0 ? rows.size() : std::min(limit, rows.size()));
}

std::string CountOrBlank(uint64_t count) { return count == 0 ? "" : FormatCount(count); }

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

class BytecodePrinter {
 public:
  BytecodePrinter(const View& view, SourceReader& sources, const BytecodeReport& report,
                  std::optional<size_t> limit, const TextStyle& style, Sink& out)
      : view_(view), sources_(sources), report_(report), limit_(limit), style_(style), out_(out) {}

  void Write() {
    constexpr size_t kListedBlocks = 10;
    out_.Print("{}{}\n", DescribeTime(view_),
               report_.lost_ticks > 0 ? ", " + FormatCount(report_.lost_ticks) + " lost" : "");
    if (view_.total.ticks >= kFewestBytecodeSamples) {
      const std::span<const BytecodeBlock> blocks = ShownBlocks();
      WriteBlocks(blocks);
      for (size_t i = 0; i < blocks.size() && i < kListedBlocks; ++i)
        WriteDetails(i + 1, blocks[i]);
      WriteOpcodes();
    }
    for (const std::string& caveat : BytecodeCaveats(view_, report_)) WriteParagraph(caveat);
  }

 private:
  using Layout = TextTable::Layout;

  std::span<const BytecodeBlock> ShownBlocks() const {
    if (limit_) return AtMost(*limit_, report_.blocks);
    const auto end = std::find_if(report_.blocks.begin(), report_.blocks.end(), [&](auto& block) {
      return Share(block.weight, report_.placed) < 0.01;
    });
    return {report_.blocks.begin(), end};
  }

  void WriteHeading(std::string_view title, std::string_view detail) {
    out_.Print("\n{}   {}\n", style_.Paint(ClipEnd(Printable(title), style_.width / 2), Ink::kBold),
               Printable(detail));
  }

  void WriteLeftOut(size_t count, std::string_view noun) {
    if (count == 0) return;
    out_.Print("  {}\n",
               style_.Paint(FormatCount(count, noun) + "; --limit 0 shows all", Ink::kDim));
  }

  std::string OfAllSamples(Weight part, std::string_view what) const {
    return fmt::format("{} of {} {}", FormatCount(part.ticks),
                       FormatCount(view_.total.ticks, "sample"), what);
  }

  void WriteBlocks(std::span<const BytecodeBlock> blocks) {
    WriteHeading("Blocks", OfAllSamples(report_.placed, "are placed in a block"));
    if (blocks.empty()) return WriteLeftOut(report_.blocks.size(), "small block");
    const bool has_tiers = std::any_of(report_.by_sampler.begin(), report_.by_sampler.end(),
                                       [](auto& engine) { return engine.compiled.ticks > 0; });
    TextTable table({Layout::kNumber, Layout::kNumber, Layout::kNumber, Layout::kNumber,
                     Layout::kName, Layout::kPath, Layout::kName});
    table.AddHeader({"#", "samples", "of placed", "of all", "block", "", has_tiers ? "tiers" : ""});
    size_t rank = 0;
    for (const BytecodeBlock& block : blocks) {
      const SourceFunction& function = view_.functions[block.function];
      table.Add({std::to_string(++rank),
                 FormatCount(block.weight.ticks),
                 FormatPercent(Share(block.weight, report_.placed)),
                 FormatPercent(Share(block.weight, view_.total)),
                 {ShortName(function), InkOf(function.category)},
                 {ShortPlace(function, style_.working_folder), Ink::kDim},
                 {has_tiers ? TierShares(block) : "", Ink::kDim}});
    }
    table.Write(style_, out_, 2);
    WriteLeftOut(report_.blocks.size() - blocks.size(), "more block");
  }

  void WriteDetails(size_t rank, const BytecodeBlock& block) {
    if (block.rows.empty() && block.lines.empty()) return;
    const SourceFunction& function = view_.functions[block.function];
    WriteHeading(fmt::format("#{} {}", rank, ShortName(function)),
                 fmt::format("{}   {}", ShortPlace(function, style_.working_folder),
                             FormatCount(block.weight.ticks, "sample")));
    WriteListing(block);
    if (!block.rows.empty() && !block.lines.empty()) out_.Write('\n');
    WriteLines(block);
  }

  bool IsWorthListing(const BytecodeBlock& block, size_t index) const {
    constexpr size_t kShortListing = 40;
    constexpr size_t kContext = 2;
    if (limit_ == 0 || block.rows.size() <= kShortListing) return true;
    const size_t end = std::min(index + kContext + 1, block.rows.size());
    return std::any_of(block.rows.begin() + index - std::min(index, kContext),
                       block.rows.begin() + end,
                       [](auto& row) { return row.weight.all.ticks > 0; });
  }

  void WriteListing(const BytecodeBlock& block) {
    if (block.rows.empty()) return;
    TextTable table({Layout::kNumber, Layout::kNumber, Layout::kNumber, Layout::kNumber,
                     Layout::kNumber, Layout::kName});
    table.AddHeader({"samples", "", "in call", "line", "offset", "instruction"});
    for (size_t i = 0; i < block.rows.size(); ++i) {
      if (!IsWorthListing(block, i)) {
        if (i == 0 || IsWorthListing(block, i - 1))
          table.Add({"", "", "", "", "", {"...", Ink::kDim}});
        continue;
      }
      const auto& [instruction, weight] = block.rows[i];
      const double share = Share(weight.all, block.weight);
      const Ink ink = share >= 0.1 ? Ink::kBold : weight.all.ticks > 0 ? Ink::kPlain : Ink::kDim;
      table.Add({{CountOrBlank(weight.all.ticks), ink},
                 {weight.all.ticks > 0 ? FormatWholePercent(share) : "", ink},
                 CountOrBlank(weight.in_call.ticks),
                 {instruction.line != 0 ? std::to_string(instruction.line) : "", Ink::kDim},
                 {std::to_string(instruction.offset), Ink::kDim},
                 {instruction.text.empty() ? "(not listed)" : instruction.text, ink}});
    }
    if (const Weight rest = block.without_instruction; rest.ticks > 0) {
      table.Add({FormatCount(rest.ticks), FormatWholePercent(Share(rest, block.weight)), "", "", "",
                 "(at no known instruction)"});
    }
    table.Write(style_, out_, 2);
  }

  void WriteLines(const BytecodeBlock& block) {
    if (block.lines.empty()) return;
    const SourceFile* source = sources_.scripts().TextOf(view_.functions[block.function].file);
    TextTable table({Layout::kNumber, Layout::kNumber, Layout::kNumber, Layout::kName});
    table.AddHeader({"samples", "", "line", source != nullptr ? "source" : ""});
    const auto add = [&](Weight weight, std::string line, std::string_view text) {
      table.Add({FormatCount(weight.ticks), FormatWholePercent(Share(weight, block.weight)),
                 std::move(line), std::string(text.substr(0, 4 * style_.width))});
    };
    for (const auto& [line, weight] : block.lines)
      add(weight, std::to_string(line), source != nullptr ? Trim(source->Line(line)) : "");
    if (block.without_line.ticks > 0) add(block.without_line, "", "(on no known line)");
    table.Write(style_, out_, 2);
  }

  void WriteOpcodes() {
    WriteHeading("Opcodes", OfAllSamples(report_.with_opcode, "have a known opcode"));
    if (report_.opcodes.empty()) return;
    TextTable table({Layout::kNumber, Layout::kNumber, Layout::kNumber, Layout::kNumber,
                     Layout::kNumber, Layout::kName});
    table.AddHeader({"samples", "in call", "of opcodes", "of all", "in call, of all", "opcode"});
    const std::span<const OpcodeRow> rows = AtMost(limit_.value_or(0), report_.opcodes);
    const auto if_known = [&](const std::string& text) {
      return report_.knows_in_call ? text : "?";
    };
    for (const auto& [name, weight] : rows) {
      table.Add({FormatCount(weight.all.ticks), if_known(FormatCount(weight.in_call.ticks)),
                 FormatPercent(Share(weight.all, report_.with_opcode)),
                 FormatPercent(Share(weight.all, view_.total)),
                 if_known(FormatPercent(Share(weight.in_call, view_.total))), name});
    }
    table.Write(style_, out_, 2);
    WriteLeftOut(report_.opcodes.size() - rows.size(), "more opcode");
  }

  void WriteParagraph(std::string_view text) {
    size_t column = style_.width;
    for (std::string_view word : Split(text, ' ')) {
      const bool fits = column + 1 + word.size() <= style_.width;
      out_.Print("{}{}", fits ? ' ' : '\n', word);
      column = (fits ? column + 1 : 0) + word.size();
    }
    out_.Write('\n');
  }

  const View& view_;
  SourceReader& sources_;
  const BytecodeReport& report_;
  std::optional<size_t> limit_;
  const TextStyle& style_;
  Sink& out_;
};

void WriteBlockJson(const View& view, const BytecodeBlock& block, JsonOutput& json) {
  json.BeginObject();
  json.FunctionFields(view.functions[block.function]);
  json.WeightFields("ticks", block.weight);
  json.Key("tiers").BeginArray();
  for (size_t tier = 1; tier < kTierNames.size(); ++tier) {
    if (block.tiers[tier].ticks == 0) continue;
    json.BeginObject().Field("name", kTierNames[tier]);
    json.WeightFields("ticks", block.tiers[tier]);
    json.EndObject();
  }
  json.EndArray().Key("instructions").BeginArray();
  for (const auto& [instruction, weight] : block.rows) {
    json.BeginObject().Field("offset", instruction.offset);
    json.FieldOrNull("opcode", instruction.opcode).FieldOrNull("text", instruction.text);
    json.FieldOrNull("line", instruction.line);
    json.WeightFields("ticks", weight.all);
    json.WeightFields("in_call", weight.in_call);
    json.EndObject();
  }
  json.EndArray().Key("lines").BeginArray();
  for (const auto& [line, weight] : block.lines) {
    json.BeginObject().Field("line", line);
    json.WeightFields("ticks", weight);
    json.EndObject();
  }
  json.EndArray();
  json.WeightFields("without_instruction", block.without_instruction);
  json.WeightFields("without_line", block.without_line);
  json.EndObject();
}

}  // namespace

void WriteBytecodeText(const View& view, SourceReader& sources, const BytecodeReport& report,
                       std::optional<size_t> limit, const TextStyle& style, Sink& out) {
  BytecodePrinter(view, sources, report, limit, style, out).Write();
}

void WriteBytecodeJson(const View& view, const BytecodeReport& report, size_t limit, Sink& out) {
  JsonOutput json(out);
  json.TimeFields(view);
  json.WeightFields("placed", report.placed);
  json.Field("lost_samples", report.lost_ticks).Key("opcodes").BeginArray();
  for (const auto& [name, weight] : AtMost(limit, report.opcodes)) {
    json.BeginObject().Field("name", name);
    json.WeightFields("ticks", weight.all);
    if (report.knows_in_call) {
      json.WeightFields("in_call", weight.in_call);
    } else {
      json.Key("in_call").Null().Key("in_call_ms").Null();
    }
    json.EndObject();
  }
  json.EndArray().Key("blocks").BeginArray();
  for (const BytecodeBlock& block : AtMost(limit, report.blocks)) WriteBlockJson(view, block, json);
  json.EndArray().Key("caveats").BeginArray();
  for (const std::string& caveat : BytecodeCaveats(view, report)) json.Value(caveat);
  json.EndArray();
  json.End();
}

}  // namespace tickscope::internal
