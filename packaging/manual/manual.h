#pragma once

#include "base/io/sink.h"

namespace tickscope::internal {

void WriteManPage(Sink& out);
void WriteBashCompletion(Sink& out);
void WriteZshCompletion(Sink& out);

}  // namespace tickscope::internal
