#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "import/v8/scan/tick_parser.h"
#include "model/logged_text.h"
#include "model/vocabulary.h"

namespace tickscope::internal {

struct V8Version {
  int major = 0;
  int minor = 0;
  int build = 0;

  // As in Thread::v8_version. The bounds keep a damaged version from overflowing.
  int number() const { return 100 * std::min(major, 1'000'000) + std::min(minor, 99); }
  auto operator<=>(const V8Version&) const = default;
};

// The format of V8's log has changed many times. A Dialect answers every question that depends on
// the era, from the version that the log states or else from the shapes of the records so far.
struct Dialect {
  std::optional<V8Version> version;
  std::string embedder;  // "-node.38"
  bool saw_quotes = false;
  // The log is from tickscope's sampler, which writes V8's current format and escapes all text.
  bool is_embedded_sampler = false;
  bool is_windows = false;
  // Whether the ranges of macOS libraries hold their slide twice, once a record has shown it.
  std::optional<bool> saw_slide_twice;
  // How many fields lie between a code-creation record's type and its address; -1 until one is
  // seen.
  int code_number_fields = -1;
  TickLayout tick_layout = TickLayout::kCurrent;

  // Up to 6.3, strings are quoted and records are cut at 2 KiB.
  bool is_quoted() const { return version ? *version < V8Version{6, 4} : saw_quotes; }

  bool is_node() const { return embedder.starts_with("-node"); }

  Escapes escapes() const;
  bool writes_function_names_raw() const;

  // In 6.2 to 8.1 a move gives the address of the object, a creation that of its first instruction.
  bool moves_miss_by_a_header() const;

  // V8 9.1 to 11.x may run the builtins from a copy, but logs only the addresses of the originals.
  bool may_copy_builtins() const {
    return version && *version >= V8Version{9, 1} && *version < V8Version{12, 0};
  }

  // On macOS, the V8 of Node 20 and 22 adds a library's slide to an address that already holds it.
  // The numbers are trusted over the version, because other versions share the mistake.
  bool adds_slide_twice() const {
    return saw_slide_twice.value_or(version >= V8Version{11, 3} && version < V8Version{12, 5});
  }

  // Whether a wait of the event loop always ends with an idle tick. Node 8 to 12, and 26, write
  // none. But on Windows the ticks of Node 8 to 12 go on through a wait, and are made idle.
  bool marks_waits() const {
    return !version || *version < V8Version{6, 2} ||
           ((is_windows || *version >= V8Version{8, 4}) && *version < V8Version{14, 0});
  }

  size_t frame_limit() const;
  std::optional<VmState> StateOf(uint8_t logged_state) const;
};

}  // namespace tickscope::internal
