#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/text/json_reader.h"
#include "record/inspector/connection.h"

namespace tickscope::internal {

// Runs V8's heap sampler on one thread. V8 stops it by itself when the connection closes.
class HeapSampler {
 public:
  // Starts the sampler. `worker` is empty for the main thread. The connection must outlive this.
  HeapSampler(InspectorConnection& connection, std::string worker, std::string path);

  // Asks for the samples. Once they have come, they are written to the path, and the sampler stops.
  void AskToFinish(bool is_cut_short);
  bool awaits_reply() const { return awaited_ != 0; }

  // Takes over a reply from this thread if it is the awaited one, and says whether it was. Throws
  // Error, whose text is only the cause.
  bool Take(InspectorMessage& reply);

 private:
  void AskForLiveSamples(Json samples);
  void Write(Json profile, Json live) const;

  InspectorConnection& connection_;
  const std::string worker_;
  const std::string path_;
  int64_t awaited_ = 0;
  bool was_asked_ = false;
  bool is_cut_short_ = false;
  std::optional<JsonDocument> profile_reply_;
};

}  // namespace tickscope::internal
