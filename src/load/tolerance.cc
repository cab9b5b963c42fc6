#include "load/tolerance.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace tickscope::internal {

bool ReadWhatCanBeRead(const std::vector<std::string>& files, const Tolerance& tolerance,
                       Notes& notes, const std::function<void(size_t index)>& read) {
  std::vector<std::string> problems;
  for (size_t i = 0; i < files.size(); ++i) {
    try {
      read(i);
    } catch (const OutputError&) {
      throw;
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      const std::vector<std::string>& named = tolerance.named;
      if (tolerance.strict || std::find(named.begin(), named.end(), files[i]) != named.end()) throw;
      problems.emplace_back(error.what());
    }
  }
  if (!problems.empty() && problems.size() == files.size()) throw Error(problems.front());
  constexpr size_t kMostNamed = 5;
  for (size_t i = 0; i < std::min(problems.size(), kMostNamed); ++i)
    notes.Add("passed-over: " + problems[i], "passed over " + problems[i]);
  if (problems.size() > kMostNamed) {
    notes.Add("passed-over", fmt::format("passed over {} more files that cannot be read",
                                         problems.size() - kMostNamed));
  }
  return problems.empty();
}

}  // namespace tickscope::internal
