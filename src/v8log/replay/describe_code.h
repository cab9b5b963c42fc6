#pragma once

#include "model/profile_builder.h"
#include "v8log/replay/dialect.h"
#include "v8log/replay/logged_code.h"
#include "v8log/replay/script_table.h"

namespace tickscope::internal {

// Fills in the code rows that the tracker handed out. Runs at the end of a log, when its dialect,
// scripts and position tables are all known.
void DescribeCode(const LoggedCodeStore& store, const Dialect& dialect, const ScriptTable& scripts,
                  ProfileBuilder& builder);

}  // namespace tickscope::internal
