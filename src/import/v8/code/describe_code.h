#pragma once

#include "import/v8/code/logged_code.h"
#include "import/v8/code/script_table.h"
#include "import/v8/records/dialect.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// Fills in the code rows that the tracker handed out. Runs at the end of a log, when its dialect,
// scripts and position tables are all known.
void DescribeCode(const LoggedCodeStore& store, const Dialect& dialect, ScriptTable& scripts,
                  ProfileBuilder& builder);

}  // namespace tickscope::internal
