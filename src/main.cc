#include "cli/run_command_line.h"

int main(int argc, char** argv) {
  return tickscope::internal::RunCommandLine({argv + 1, argv + argc});
}
