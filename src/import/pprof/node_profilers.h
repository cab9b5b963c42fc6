#pragma once

#include <cstdint>
#include <string_view>

#include "formats/function_label.h"
#include "import/pprof/pprof_file.h"
#include "import/pprof/values.h"

// The habits of the npm packages that write V8's profiles as pprof: Google's `pprof`, its fork
// `@datadog/pprof`, and Pyroscope's client, which wraps the fork.

namespace tickscope::internal::pprof {

// These packages write one function for all those of one name in one script, with no start line.
// By default a location's line is where its function starts, which tells them apart again. With
// the option `lineNumbers` it is the running line. The file does not say which it is.
enum class Writer : uint8_t {
  kOther,
  kNodeWithStartLines,
  kNodeWithRunningLines,  // Or with lines that could be either.
};

Writer RecogniseWriter(File& file, const Values& values);

// Whether the name of a file shows that it is JavaScript, or a language that compiles to it.
bool IsScriptFile(std::string_view file);

// Datadog's name for V8's "(garbage collector)".
inline constexpr std::string_view kDatadogGcName = "Garbage Collection";
// Datadog's entry for the CPU time of the rest of the process. It is a sum, and has no samples.
inline constexpr std::string_view kDatadogOtherThreadsName = "Non JS threads activity";
// The made-up caller of those two.
inline constexpr std::string_view kDatadogRootName = "Node.js";

// The function that starts at a location of a kNodeWithStartLines profile. `listed` is what the
// location's function says, and `line` and `column` are the location's fields as written.
LabelledFunction FunctionStartingAt(LabelledFunction listed, uint64_t line, uint64_t column);

// A location's line, without the column that Datadog may pack into its upper half.
constexpr uint64_t WithoutPackedColumn(uint64_t line) { return line & UINT32_MAX; }

// A line or column of a pprof file, or 0 if it is negative or absurd.
constexpr uint32_t LineOrZero(uint64_t number) { return number > INT32_MAX ? 0 : number; }

}  // namespace tickscope::internal::pprof
