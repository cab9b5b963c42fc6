#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include "base/hash_map.h"
#include "import/import_options.h"
#include "import/v8/records/code_record.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// The scripts of one log, by V8's id and by URL.
class ScriptTable {
 public:
  ScriptTable(ProfileBuilder& builder, const Dialect& dialect, const ImportOptions& options)
      : builder_(builder), dialect_(dialect), options_(options) {}

  // Each takes a record's fields and returns false if they are malformed.
  bool AddSource(std::string_view fields);
  bool AddDetails(std::string_view fields);

  // Notes that a function starts `start` units into a script. `logged_name` is the name in its
  // code-creation record. Once all are seen, InferOffsets() takes the pool of those names and sets
  // the offsets of each script.
  void SeeFunction(int64_t logged_id, int64_t start, StringId logged_name);
  void InferOffsets(const StringPool& logged_names);

  // Returns the URL under which a script's functions are shown: its sourceURL, or else the URL in
  // their logged names, or else the one that the options give for its id.
  std::string_view ShownUrl(int64_t logged_id, std::string_view logged_url);

  // Finds a script by V8's id or, failing that, by its URL. Returns kNo if neither is known.
  ScriptId Find(int64_t logged_id, StringId url) const;
  const LoggedUrls& logged_urls() const { return logged_urls_; }

 private:
  struct FirstFunction {
    int64_t start = 0;
    StringId logged_name{};
  };

  Script& Intern(int64_t logged_id, std::string_view logged_url);

  ProfileBuilder& builder_;
  const Dialect& dialect_;
  const ImportOptions& options_;
  HashMap<int64_t, ScriptId> by_id_;
  HashMap<StringId, ScriptId> by_url_;
  HashMap<int64_t, FirstFunction> first_functions_;
  HashMap<std::tuple<int64_t, StringId>, StringId> shown_urls_;
  LoggedUrls logged_urls_;
};

}  // namespace tickscope::internal
