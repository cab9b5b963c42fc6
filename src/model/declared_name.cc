#include "model/declared_name.h"

#include <algorithm>
#include <vector>

#include "base/text/strings.h"
#include "model/logged_text.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kNameMarker = "sourceURL=";

// Walks over JavaScript, knowing just enough of its grammar to tell comments from literals.
class LineComments {
 public:
  explicit LineComments(std::string_view text) : text_(text) {}

  // Sets `comment` to the text after the next "//". Returns false at the end of the script.
  bool Next(std::string_view& comment) {
    while (at_ < text_.size()) {
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("//")) {
        comment = rest.substr(2, rest.find_first_of("\r\n") - 2);
        at_ += comment.size() + 2;
        return true;
      }
      if (rest.starts_with("/*")) {
        at_ = std::min(text_.size(), text_.find("*/", at_ + 2)) + 2;
      } else {
        SkipCode();
      }
    }
    return false;
  }

 private:
  // Skips one character of code, or the whole literal that it opens.
  void SkipCode() {
    const char c = text_[at_++];
    if (static_cast<unsigned char>(c) <= ' ') return;
    if (c == '"' || c == '\'') {
      SkipToClosing(c);
    } else if (c == '/' && ExpectsOperand()) {
      SkipToClosing('/');
    } else if (c == '{') {
      open_braces_.push_back(Brace::kCode);
    } else if (c == '`' || (c == '}' && CloseBrace() == Brace::kSubstitution)) {
      SkipTemplateText();
    }
    code_end_ = std::min(at_, text_.size());
  }

  // Skips the rest of a string or regular expression. Neither can span lines, so a division that
  // was mistaken for a regular expression hides no more than the rest of its line.
  void SkipToClosing(char closing) {
    bool is_in_class = false;
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == '\n' || (c == closing && !is_in_class)) return;
      if (c == '\\') at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
      if (closing == '/' && (c == '[' || c == ']')) is_in_class = c == '[';
    }
  }

  void SkipTemplateText() {
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == '`') return;
      if (c == '$' && text_.substr(at_).starts_with('{')) {
        ++at_;
        open_braces_.push_back(Brace::kSubstitution);
        return;
      }
      if (c == '\\') ++at_;
    }
  }

  // Whether a slash here starts a regular expression, judging by the code before it.
  bool ExpectsOperand() const {
    const std::string_view before = text_.substr(0, code_end_);
    if (before.ends_with("++") || before.ends_with("--")) return false;
    return before.empty() || before.ends_with("return") || before.ends_with("case") ||
           Contains("(,=:[!&|?{};+-*%<>~^", before.substr(before.size() - 1));
  }

  enum class Brace : bool { kCode, kSubstitution };

  Brace CloseBrace() {
    if (open_braces_.empty()) return Brace::kCode;
    const Brace brace = open_braces_.back();
    open_braces_.pop_back();
    return brace;
  }

  std::string_view text_;
  size_t at_ = 0;
  size_t code_end_ = 0;  // Just past the last character that was neither space nor comment.
  std::vector<Brace> open_braces_;
};

// Searches for the marker's capitals, which are far rarer in code than its first letter. Most
// scripts need no more than this, and a compiler's script has megabytes.
bool HasNameMarker(std::string_view text) {
  for (size_t at = text.find("URL="); at != std::string_view::npos;
       at = text.find("URL=", at + 1)) {
    if (text.substr(0, at + 4).ends_with(kNameMarker)) return true;
  }
  return false;
}

}  // namespace

std::string DeclaredScriptName(std::string_view text, bool is_escaped) {
  if (!HasNameMarker(text)) return {};
  const std::string decoded = is_escaped ? Unescape(text) : std::string();
  LineComments comments(is_escaped ? decoded : text);
  std::string_view name;
  for (std::string_view comment; comments.Next(comment);) {
    if (!ConsumePrefix(comment, "#") && !ConsumePrefix(comment, "@")) continue;
    if (!ConsumePrefix(comment, " ") && !ConsumePrefix(comment, "\t")) continue;
    if (!ConsumePrefix(comment, kNameMarker)) continue;
    name = Trim(comment);
    // V8 refuses a name with a space in it, and forgets any earlier name too.
    if (name.find_first_of(" \t") != std::string_view::npos) name = {};
  }
  return std::string(name);
}

}  // namespace tickscope::internal
