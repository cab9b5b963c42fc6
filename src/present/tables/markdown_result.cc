// Writes a result as GitHub-flavoured Markdown, in which nothing is shortened.

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/tables/table_collector.h"

namespace tickscope::internal {
namespace {

// Text from a profile must stay text, and not become a link, a tag or a mention of somebody.
std::string AsMarkdownProse(std::string_view text) {
  std::string escaped;
  for (const char& c : text) {
    if (Contains("\\`*_[]<>|~&#$!", {&c, 1})) escaped += '\\';
    escaped += c;
    if (c == '@') escaped += "&#8203;";
  }
  return escaped;
}

// The fence is longer than any run of backticks inside. A table's bar is escaped even in code.
std::string AsMarkdownCode(std::string_view text) {
  std::string fence = "`";
  while (Contains(text, fence)) fence += '`';
  const std::string_view padding = fence.size() > 1 ? " " : "";
  std::string code = fence;
  code += padding;
  for (const char& c : text) code += c == '|' ? "\\|" : std::string_view(&c, 1);
  return code.append(padding).append(fence);
}

bool IsPlainWords(std::string_view text) {
  return AllOf(text, [](char c) {
    return IsLetter(c) || IsDigit(c) || Contains(" ,;()%'-", {&c, 1});
  });
}

class MarkdownResult final : public TableCollector {
 public:
  MarkdownResult(const ResultOptions& options, Sink& out) : TableCollector(options), out_(out) {}

  void Line(const std::vector<Phrase>& phrases) override {
    const std::string text = Prose(phrases);
    if (text.empty()) return;
    const bool stands_out = phrases[0].ink == Ink::kBold || phrases[0].ink == Ink::kWarning;
    BeginBlock();
    out_.Print("{0}{1}{0}\n", stands_out ? "**" : "", text);
  }

  void Heading(std::string_view title, const std::vector<Phrase>& details) override {
    BeginBlock();
    out_.Print("### {}\n", Prose({{std::string(title)}}));
    Line(details);
  }

  void Commands(const std::vector<std::string>& commands) override {
    for (const std::string& command : commands) Canvas()->Print("{}\n", command);
  }

  // A drawing's lines start with figures or labels, so none can close the fence.
  Sink* Canvas() override {
    if (!is_drawing_) {
      BeginBlock();
      out_.Write("```text\n");
    }
    is_drawing_ = true;
    return &out_;
  }

  void End() override {
    if (std::exchange(is_drawing_, false)) out_.Write("```\n");
  }

 private:
  static std::string Prose(const std::vector<Phrase>& phrases) {
    std::string text;
    for (const Phrase& phrase : phrases) text += Printable(phrase.text);
    return AsMarkdownProse(Trim(text));
  }

  void BeginBlock() {
    End();
    if (std::exchange(has_begun_, true)) out_.Write('\n');
  }

  void WriteTable(const TableOptions& options, ShownTable table,
                  const std::string& footer) override {
    if (!table.rows.empty()) {
      if (!options.title.empty()) Heading(options.title, {});
      BeginBlock();
      for (const std::string& title : table.titles) out_.Print("| {} ", AsMarkdownProse(title));
      out_.Write("|\n");
      for (const cell::Layout layout : table.layouts)
        out_.Write(layout == cell::Layout::kNumber ? "| --: " : "| --- ");
      out_.Write("|\n");
      for (std::vector<ShownCell>& row : table.rows) WriteRow(row, table.layouts);
      Say(std::string(options.legend));
    }
    Say(footer);
  }

  void WriteRow(std::vector<ShownCell>& row, const std::vector<cell::Layout>& layouts) {
    row.resize(layouts.size());
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string_view text = Trim(row[i].text);
      const bool is_code =
          row[i].is_code || (layouts[i] != cell::Layout::kNumber && !IsPlainWords(text));
      out_.Print("| {} ", is_code && !text.empty() ? AsMarkdownCode(text) : AsMarkdownProse(text));
    }
    out_.Write("|\n");
  }

  Sink& out_;
  bool has_begun_ = false;
  bool is_drawing_ = false;
};

}  // namespace

std::unique_ptr<ResultWriter> OpenMarkdownResult(ResultOptions options, Sink& out) {
  options.style.color = false;
  options.style.width = TextStyle::kUnlimited;
  return std::make_unique<MarkdownResult>(options, out);
}

}  // namespace tickscope::internal
