#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tickscope/sampler.hpp"

namespace tickscope::sampling {

// A sampler and the file that it logs to.
class LoggedRun {
 public:
  LoggedRun();
  ~LoggedRun();

  Sampler& sampler() { return sampler_; }
  const std::string& path() const { return path_; }

  // A block of 100 offsets, without a listing.
  tickscope_block Add(const std::string& name);

  std::string Text() const;

  // Each tick so far as "outer+3;inner+0", with "?" for an address that no live block covers.
  std::vector<std::string> Stacks() const;

  // Repeats `step` until the log has `count` ticks that hold `part`. Fails after a minute.
  void RunUntil(size_t count, const std::string& part, const std::function<void()>& step) const;
  void WaitFor(const std::string& part) const;

 private:
  std::string path_;
  Sampler sampler_{"Test VM"};
};

}  // namespace tickscope::sampling
