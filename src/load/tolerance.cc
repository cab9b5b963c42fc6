#include "load/tolerance.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"

namespace tickscope::internal {

bool Tolerance::MayPassOver(const std::string& file) const {
  return !strict && !IsAmong(file, named);
}

void TryToRead(const std::string& file, const Tolerance& tolerance,
               std::vector<std::string>& problems, const std::function<void()>& read) {
  try {
    read();
  } catch (const OutputError&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (!tolerance.MayPassOver(file)) throw;
    problems.emplace_back(error.what());
  }
}

void ReportProblems(const std::vector<std::string>& problems, size_t file_count, Notes& notes) {
  if (!problems.empty() && problems.size() == file_count) throw Error(problems.front());
  constexpr size_t kMostNamed = 5;
  for (size_t i = 0; i < std::min(problems.size(), kMostNamed); ++i)
    notes.Add("passed-over: " + problems[i], "passed over " + problems[i]);
  if (problems.size() > kMostNamed) {
    notes.Add("passed-over", fmt::format("passed over {} more files that cannot be read",
                                         problems.size() - kMostNamed));
  }
}

bool ReadWhatCanBeRead(const std::vector<std::string>& files, const Tolerance& tolerance,
                       Notes& notes, const std::function<void(size_t index)>& read) {
  std::vector<std::string> problems;
  for (size_t i = 0; i < files.size(); ++i)
    TryToRead(files[i], tolerance, problems, [&] { read(i); });
  ReportProblems(problems, files.size(), notes);
  return problems.empty();
}

}  // namespace tickscope::internal
