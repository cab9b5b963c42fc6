#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/io/sink.h"
#include "present/tables/cell.h"
#include "present/tables/style.h"
#include "view/view.h"

// A command describes its result once, to a ResultWriter, which writes it in one format. The result
// is streamed, so JSON with a million rows takes no more memory than the analysis behind it.

namespace tickscope::internal {

// What the user asked of the output.
struct ResultOptions {
  bool is_json = false;
  bool is_markdown = false;
  std::optional<size_t> limit;  // The value of --limit.
  TextStyle style;
  bool quotes_source = true;

  // How many rows a list may have, or 0 for all. Without --limit, JSON has all rows and text has
  // `usual_rows`.
  size_t Limit(size_t usual_rows) const { return limit.value_or(is_json ? 0 : usual_rows); }
};

struct TableOptions {
  std::string_view key;    // Of its array in JSON. A table without a key is only for people.
  std::string_view title;  // Stands above the first column, whose cells are then indented.
  bool is_indented = false;
  bool hides_zeros = false;            // Text leaves the cell of a weight without samples blank.
  std::string_view legend;             // A line below the rows.
  std::string_view more = "more row";  // What the footer calls a row that --limit left out.
};

// A result consists of prose, which is only for people, of fields, which are only for JSON, and of
// tables, whose columns can be for both. All text is passed raw, and the writer makes it safe.
class ResultWriter {
 public:
  using Value = cell::Value;
  using Member = std::pair<std::string_view, Value>;

  explicit ResultWriter(ResultOptions options) : options_(std::move(options)) {}
  virtual ~ResultWriter() = default;

  const ResultOptions& options() const { return options_; }
  const TextStyle& style() const { return options_.style; }
  bool is_for_people() const { return !options_.is_json; }

  // Starts a result about `view`, whose total is the whole that shares refer to. JSON gets that
  // total and the time that was not busy.
  ResultWriter& Begin(const View& view);
  // Starts a result that has no view. It only says what the amounts measure.
  ResultWriter& Begin(const Measure& measure);

  bool measures_time() const { return unit_ == Unit::kMicros; }
  std::string Format(Amount amount) const;
  // The key and the number under which JSON gives an amount. For the key "self" they are "self_ms"
  // and milliseconds, or "self_bytes" or "self_count" and the amount itself.
  std::string AmountKey(std::string_view key) const;
  double AmountInJson(double amount) const;

  // Prose. A paragraph is a line that follows a blank one; an empty paragraph is left out.
  virtual void Line(const std::vector<Phrase>& /*phrases*/) {}
  virtual void Heading(std::string_view /*title*/, const std::vector<Phrase>& /*details*/) {}
  void Say(std::string text, Ink ink = Ink::kPlain) { Line({Phrase{std::move(text), ink}}); }
  void Paragraph(const std::string& text, Ink ink = Ink::kPlain);
  // Writes `items` on as few lines as fit, `gap` spaces apart. The first line starts with `lead`,
  // and the others are indented as far.
  void Flow(const std::vector<std::string>& items, Phrase lead = {}, size_t gap = 3);
  // Command lines that the reader may copy. They must be printable.
  virtual void Commands(const std::vector<std::string>& commands) { Flow(commands, {"  "}); }

  // Where to draw what is neither prose nor a table, such as a tree. Null if the format is JSON.
  // The caller makes its text printable.
  virtual Sink* Canvas() { return nullptr; }

  // These add a value to the current row of a table. A column has a title for people and a key for
  // JSON, a cell has only a title, and a field only a key. A title may be empty. Outside a table,
  // a field belongs to the result as a whole.
  ResultWriter& Column(std::string_view title, std::string_view key, const Value& value,
                       Ink ink = Ink::kPlain) {
    return Cell(title, value, ink).Field(key, value);
  }
  virtual ResultWriter& Cell(std::string_view /*title*/, const Value& /*value*/, Ink /*ink*/) {
    return *this;
  }
  ResultWriter& Cell(std::string_view title, const Value& value) {
    return Cell(title, value, Ink::kPlain);
  }
  virtual ResultWriter& Field(std::string_view /*key*/, const Value& /*value*/) { return *this; }

  // A cell of text that is costly to make. `describe` is not called for JSON.
  template <std::invocable Describe>
  ResultWriter& Words(std::string_view title, const Describe& describe, Ink ink = Ink::kPlain) {
    return is_for_people() ? Cell(title, cell::Text{describe()}, ink) : *this;
  }

  // A cell that quotes the program's source text.
  template <std::invocable Describe>
  ResultWriter& Quote(const Describe& describe) {
    return options_.quotes_source ? Words("", describe, Ink::kDim) : *this;
  }

  // A weight's column, and a cell with its share of the view's total. `key` may be empty.
  ResultWriter& WeightAndShare(std::string_view title, std::string_view key, Weight weight,
                               bool is_approximate = false);

  // Fields that hold an object, or an array of plain values.
  virtual void Object(std::string_view /*key*/, const std::vector<Member>& /*members*/) {}
  virtual void Array(std::string_view /*key*/, const std::vector<Value>& /*values*/) {}
  template <typename Items>
  void List(std::string_view key, const Items& items) {
    if (!is_for_people()) Array(key, std::vector<Value>(items.begin(), items.end()));
  }

  // The fields for the time that was not busy. A result that does not measure time has none.
  void BudgetFields(const TimeBudget& time);

  // Completes the output.
  virtual void End() {}

 private:
  friend class ResultTable;
  virtual void BeginTable(const TableOptions& table) = 0;
  virtual void BeginRow() = 0;
  virtual void EndTable(const TableOptions& table, const std::string& footer) = 0;

  ResultOptions options_;
  Unit unit_ = Unit::kMicros;
  Weight whole_;
};

// The first `limit` of `rows`, or all of them if `limit` is 0.
template <typename Rows>
auto FirstRows(const Rows& rows, size_t limit) {
  return std::span(rows).first(limit == 0 || limit > rows.size() ? rows.size() : limit);
}

// A list of rows within a result: aligned columns in text, an array of objects in JSON.
//
//   ResultTable table(out, {.key = "rows"});
//   for (const Site& site : table.Limit(sites, 25))
//     table.Row().WeightAndShare("own", "own", site.own).Field("kind", site.kind);
//   table.End();
//
// A column's first value that is not empty decides its layout. Text leaves out a row without cells,
// and JSON one without fields. A row without cells may hold prose and further tables.
class ResultTable {
 public:
  ResultTable(ResultWriter& out, const TableOptions& options) : out_(out), options_(options) {
    out_.BeginTable(options_);
  }

  // The rows that --limit allows; see ResultOptions::Limit(). The footer counts the others.
  template <typename Rows>
  auto Limit(const Rows& rows, size_t usual_rows) {
    const auto shown = FirstRows(rows, out_.options().Limit(usual_rows));
    LeaveOut(rows.size() - shown.size());
    return shown;
  }
  void LeaveOut(size_t row_count) { left_out_ += row_count; }

  // "3 more rows; --limit 0 shows all", or nothing if no row was left out.
  std::string DescribeLeftOut(std::string_view noun) const;

  // Starts a row, and returns the writer that takes its values.
  ResultWriter& Row() {
    out_.BeginRow();
    return out_;
  }

  // Must follow the last row. There is no footer if the option `more` is empty.
  void End() {
    out_.EndTable(options_, options_.more.empty() ? "" : DescribeLeftOut(options_.more));
  }

 private:
  ResultWriter& out_;
  TableOptions options_;
  size_t left_out_ = 0;
};

// One writer for each format.
std::unique_ptr<ResultWriter> OpenMarkdownResult(ResultOptions options, Sink& out);
std::unique_ptr<ResultWriter> OpenTextResult(const ResultOptions& options, Sink& out);
std::unique_ptr<ResultWriter> OpenJsonResult(const ResultOptions& options, Sink& out);

// Writes what `describe` describes, in the format that `options` asks for.
using Result = std::function<void(ResultWriter&)>;
void WriteResult(const ResultOptions& options, Sink& out, const Result& describe);

}  // namespace tickscope::internal
