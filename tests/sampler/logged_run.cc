#include "logged_run.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

namespace tickscope::sampling {
namespace {

std::vector<std::string> FieldsOf(const std::string& line) {
  std::vector<std::string> fields;
  std::istringstream stream(line);
  for (std::string field; std::getline(stream, field, ',');) fields.push_back(field);
  return fields;
}

uint64_t AddressIn(const std::string& field) { return std::stoull(field, nullptr, 16); }

}  // namespace

LoggedRun::LoggedRun() : path_(testing::TempDir() + "tickscope-sampler-XXXXXX") {
  close(mkstemp(path_.data()));
}

LoggedRun::~LoggedRun() { unlink(path_.c_str()); }

tickscope_block LoggedRun::Add(const std::string& name) {
  return sampler_.AddBlock({.name = name.c_str(), .file = "test.vm", .line = 1, .size = 100});
}

std::string LoggedRun::Text() const {
  std::ostringstream stream;
  stream << std::ifstream(path_).rdbuf();
  const std::string text = stream.str();
  return text.substr(0, text.rfind('\n') + 1);
}

std::vector<std::string> LoggedRun::Stacks() const {
  std::map<uint64_t, std::string> names;
  const auto describe = [&](const std::string& field) {
    const auto found = names.find(AddressIn(field) >> 32);
    if (found == names.end()) return std::string("?");
    return found->second + "+" + std::to_string(AddressIn(field) & UINT32_MAX);
  };
  std::vector<std::string> stacks;
  std::istringstream text(Text());
  for (std::string line; std::getline(text, line);) {
    const std::vector<std::string> fields = FieldsOf(line);
    if (fields[0] == "code-creation") {
      names[AddressIn(fields[4]) >> 32] = fields[6].substr(0, fields[6].find(" test.vm"));
    } else if (fields[0] == "code-delete") {
      names.erase(AddressIn(fields[1]) >> 32);
    } else if (fields[0] == "tick") {
      std::string& stack = stacks.emplace_back();
      for (size_t i = fields.size() - 1; i >= 6; --i) stack += describe(fields[i]) + ";";
      stack += describe(fields[1]);
    }
  }
  return stacks;
}

void LoggedRun::RunUntil(size_t count, const std::string& part,
                         const std::function<void()>& step) const {
  using std::chrono::steady_clock;
  const auto give_up = steady_clock::now() + std::chrono::minutes(1);
  while (steady_clock::now() < give_up) {
    const auto look = steady_clock::now() + std::chrono::milliseconds(50);
    while (steady_clock::now() < look) step();
    const std::vector<std::string> stacks = Stacks();
    const size_t found = std::count_if(stacks.begin(), stacks.end(), [&](const std::string& stack) {
      return stack.find(part) != std::string::npos;
    });
    if (found >= count) return;
  }
  FAIL() << "too few ticks with " << part;
}

void LoggedRun::WaitFor(const std::string& part) const {
  RunUntil(1, part, [] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); });
}

}  // namespace tickscope::sampling
