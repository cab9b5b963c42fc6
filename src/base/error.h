#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace tickscope::internal {

// Input or output that cannot be used. The message is one line that names the file, the place and
// the remedy. The command line reports it with status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  template <typename First, typename... Rest>
  Error(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : runtime_error(
            fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

// An Error that is no input's fault, and so is never a reason to pass an input over.
class OutputError : public Error {
 public:
  using Error::Error;
};

// The system did not deliver a file, for another reason than its permissions. That says nothing
// about the file's contents, and another attempt may succeed.
class ReadFault : public Error {
 public:
  using Error::Error;
};

// Arguments that make no sense. The command line reports it with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace tickscope::internal
