// The sampler for C++17: ownership, exceptions and scoped calls. The contracts are in sampler.h.
#pragma once

#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

#include "tickscope/sampler.h"

namespace tickscope {

class Sampler {
 public:
  // Publishes a call for as long as this object lives, so it also ends if the call throws.
  class Call {
   public:
    explicit Call(Sampler& sampler) : sampler_(sampler.get()) { tickscope_enter(sampler_); }
    Call(Sampler& sampler, tickscope_block host_function) : sampler_(sampler.get()) {
      tickscope_enter_host(sampler_, host_function);
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { tickscope_leave(sampler_); }

   private:
    tickscope_sampler* sampler_;
  };

  explicit Sampler(const std::string& engine) : sampler_(tickscope_sampler_create(engine.c_str())) {
    if (!sampler_) throw std::bad_alloc();
  }

  void AddOpcode(uint32_t opcode, const std::string& name) {
    Check(tickscope_add_opcode(get(), opcode, name.c_str()), "cannot add opcode " + name);
  }
  tickscope_block AddBlock(const tickscope_block_info& info) {
    return Checked(tickscope_add_block(get(), &info));
  }
  tickscope_block AddHostFunction(const std::string& name) {
    return Checked(tickscope_add_host_function(get(), name.c_str()));
  }
  void Retire(tickscope_block block) { tickscope_retire_block(get(), block); }

  // These throw std::system_error.
  void Start(const std::string& path, uint32_t hertz = 1000) {
    Check(tickscope_sampler_start(get(), path.c_str(), hertz), "cannot sample into " + path);
  }
  tickscope_counts Stop() {
    tickscope_counts counts{};
    Check(tickscope_sampler_stop(get(), &counts), "cannot finish the sampler's log");
    return counts;
  }

  void At(tickscope_block block, uint32_t offset) { tickscope_at(get(), block, offset); }
  void SetActivity(tickscope_activity activity) { tickscope_set_activity(get(), activity); }

  // For the functions of sampler.h that have no method here.
  tickscope_sampler* get() const { return sampler_.get(); }

 private:
  struct Destroy {
    void operator()(tickscope_sampler* sampler) const { tickscope_sampler_destroy(sampler); }
  };

  static void Check(int error, const std::string& what) {
    if (error != 0) throw std::system_error(error, std::generic_category(), what);
  }
  static tickscope_block Checked(tickscope_block block) {
    if (block == TICKSCOPE_NO_BLOCK) throw std::invalid_argument("the sampler refused a block");
    return block;
  }

  std::unique_ptr<tickscope_sampler, Destroy> sampler_;
};

}  // namespace tickscope
