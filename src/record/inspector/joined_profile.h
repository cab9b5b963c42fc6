#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/io/sink.h"
#include "base/text/json_reader.h"

namespace tickscope::internal {

// Joins the profiles that V8 took of one thread, one after another, into one .cpuprofile.
class JoinedProfile {
 public:
  // Adds the profile from a reply to Profiler.stop. Throws Error, whose text is only the cause, if
  // it is damaged or the whole grows too large; the samples of the earlier parts are then intact.
  void Add(Json part);

  bool is_empty() const { return samples_.empty(); }
  int64_t start_us() const { return start_us_; }  // On the clock of the profiled process.

  void Write(Sink& out) const;

 private:
  static constexpr uint32_t kNoParent = UINT32_MAX;

  struct Call {
    uint32_t parent = kNoParent;
    int64_t line = 0;
    int64_t column = 0;
    std::string function;
    std::string script_id;
    std::string url;

    auto Key() const { return std::tie(parent, line, column, function, script_id, url); }
    bool operator<(const Call& other) const { return Key() < other.Key(); }
  };

  struct Node {
    const Call* call = nullptr;  // A key of `node_by_call_`.
    std::vector<uint32_t> children;
    std::map<int64_t, int64_t> ticks_by_line;
    int64_t hits = 0;
  };

  uint32_t InternNode(uint32_t parent, Json call_frame);
  std::map<int64_t, uint32_t> AddNodes(Json nodes);

  std::map<Call, uint32_t> node_by_call_;
  std::vector<Node> nodes_;  // A node's id in the file is its index plus 1.
  std::vector<uint32_t> samples_;
  std::vector<int64_t> time_deltas_us_;
  int64_t start_us_ = 0;
  int64_t last_sample_us_ = 0;
  int64_t end_us_ = 0;
};

}  // namespace tickscope::internal
