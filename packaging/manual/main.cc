// Usage: write-manual FOLDER
#include <cstdio>
#include <string>

#include "base/error.h"
#include "manual.h"
#include "os/files/file_sinks.h"

namespace internal = tickscope::internal;

int main(int argc, char** argv) try {
  if (argc != 2) throw internal::UsageError("usage: write-manual FOLDER");
  const auto write = [&](const char* name, void (*writer)(internal::Sink&)) {
    const auto out = internal::OpenFileSink(std::string(argv[1]) + "/" + name);
    writer(*out);
    out->Close();
  };
  write("tickscope.1", internal::WriteManPage);
  write("tickscope.bash", internal::WriteBashCompletion);
  write("_tickscope", internal::WriteZshCompletion);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
