#pragma once

#include <cstdint>

#include "run_folder/run_file.h"

// What can be told about a process from /proc, before it is recorded.

namespace tickscope::internal {

// Throws Error unless the id is that of a living process other than this one.
void RequireProcess(int64_t process_id);

// Whether the process has loaded Node or another program with V8 in it. It is also true if this
// user may not look, so that the attempt to record the process can explain that.
bool RunsV8(int64_t process_id);

// Whether the process runs V8 and is far enough into its start to have threads. A child that Node
// has forked, and that is about to become another program, has only one.
bool HasStartedV8(int64_t process_id);

// The run file's line for a Node process that is running, without `started_ms`.
RecordedProcess DescribeNodeProcess(int64_t process_id);

}  // namespace tickscope::internal
