#include "support/random_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <vector>

#include "support/log_text.h"

namespace tickscope::internal {
namespace {

class RandomLogWriter {
 public:
  RandomLogWriter(uint32_t seed, RandomLogEra era)
      : random_(seed), is_old_(era == RandomLogEra::k2010) {
    log_.text = is_old_ ? "profiler,\"begin\",1\n" : kLogHead;
  }

  RandomLog Write() && {
    for (int step = 0; step < 400; ++step) {
      time_ += 200 + Below(900);
      const uint64_t choice = Below(20);
      if (choice < 4 || live_.empty()) {
        Create();
      } else if (choice < 6) {
        MoveOrDelete(choice == 4 || !is_old_);
      } else {
        Tick();
      }
    }
    return log_;
  }

 private:
  struct LiveCode {
    uint64_t start;
    uint64_t size;
    std::string name;
  };

  uint64_t Below(uint64_t limit) { return random_() % limit; }
  uint64_t AnyAddress() { return 0x7f00000fe000 + Below(0x4000); }

  uint64_t LikelyAddress() {
    const LiveCode& code = live_[Below(live_.size())];
    return Below(8) == 0 ? AnyAddress() : code.start + Below(4) * (code.size - 1) / 3;
  }

  void Place(const LiveCode& code) {
    std::erase_if(live_, [&](const LiveCode& old) {
      return old.start < code.start + code.size && code.start < old.start + old.size;
    });
    live_.push_back(code);
  }

  std::string NameAt(uint64_t address) const {
    const auto found = std::find_if(live_.begin(), live_.end(), [&](const LiveCode& code) {
      return address - code.start < code.size;
    });
    return found == live_.end() ? "(unknown)" : found->name;
  }

  void Create() {
    const uint64_t number = Below(40);
    const bool is_function = number % 4 != 0;
    const std::string_view oddity = number == 1   ? ",x"
                                    : number == 2 ? "\n\ny"
                                    : number == 3 ? "#1"
                                                  : "";
    const LiveCode code{AnyAddress(), 16 + Below(1500), fmt::format("f{}{}", number, oddity)};
    const std::string name =
        is_function ? fmt::format("{} /a.js:{}{}", code.name, number, is_old_ ? "" : ":1")
                    : code.name;
    if (is_old_) {
      log_.text += fmt::format("code-creation,{},0x{:x},{},\"{}\"\n",
                               is_function ? "LazyCompile" : "Stub", code.start, code.size, name);
    } else if (is_function) {
      log_.text += fmt::format("code-creation,JS,9,{},0x{:x},{},{},0x{:x},{}\n", time_, code.start,
                               code.size, name, 0x500 + 64 * number, "~^+*"[Below(4)]);
    } else {
      log_.text += fmt::format("code-creation,Builtin,2,{},0x{:x},{},{}\n", time_, code.start,
                               code.size, name);
    }
    Place(code);
  }

  void MoveOrDelete(bool moves) {
    const auto at = live_.begin() + Below(live_.size());
    LiveCode code = *at;
    live_.erase(at);
    const uint64_t from = std::exchange(code.start, AnyAddress());
    log_.text += moves ? fmt::format("code-move,0x{:x},0x{:x}\n", from, code.start)
                       : fmt::format("code-delete,0x{:x}\n", from);
    if (moves) Place(code);
  }

  // Most ticks keep the outer callers of the one before, as real ones do.
  void Tick() {
    callers_.resize(Below(4) == 0 ? Below(callers_.size() + 1)
                                  : callers_.size() - std::min<size_t>(callers_.size(), Below(3)));
    for (uint64_t added = Below(4); added > 0 && callers_.size() < 40; --added)
      callers_.push_back(LikelyAddress());
    const uint64_t pc = LikelyAddress();
    const bool has_stack = Below(10) != 0;
    std::string line = is_old_ ? fmt::format("tick,0x{:x},0xffa0,0x0,0", pc)
                               : fmt::format("tick,0x{:x},{},0,0x0,0", pc, time_);
    std::string names;
    for (size_t i = 0; has_stack && i < callers_.size(); ++i) {
      line += fmt::format(",0x{:x}", callers_[callers_.size() - 1 - i]);
      names += NameAt(callers_[i]) + ";";
    }
    for (uint64_t copies = is_old_ && Below(5) == 0 ? 4 : 1; copies > 0; --copies) {
      log_.text += line + "\n";
      log_.sample_lines += names + NameAt(pc) + "\n";
    }
  }

  std::mt19937 random_;
  bool is_old_;
  RandomLog log_;
  uint64_t time_ = 0;
  std::vector<LiveCode> live_;
  std::vector<uint64_t> callers_;
};

}  // namespace

RandomLog MakeRandomLog(uint32_t seed, RandomLogEra era) {
  return RandomLogWriter(seed, era).Write();
}

}  // namespace tickscope::internal
