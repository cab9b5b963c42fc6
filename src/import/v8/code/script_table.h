#pragma once

#include <cstdint>
#include <string_view>

#include "base/hash_map.h"
#include "import/v8/records/code_record.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// The scripts of one log, by V8's id and by URL.
class ScriptTable {
 public:
  ScriptTable(ProfileBuilder& builder, const Dialect& dialect, bool keep_source)
      : builder_(builder), dialect_(dialect), keep_source_(keep_source) {}

  // Each takes a record's fields and returns false if they are malformed.
  bool AddSource(std::string_view fields);
  bool AddDetails(std::string_view fields);

  // Finds a script by V8's id or, failing that, by its URL. Returns kNo if neither is known.
  ScriptId Find(int64_t logged_id, StringId url) const;
  const LoggedUrls& logged_urls() const { return logged_urls_; }

 private:
  Script& Intern(int64_t logged_id, std::string_view logged_url);

  ProfileBuilder& builder_;
  const Dialect& dialect_;
  bool keep_source_;
  HashMap<int64_t, ScriptId> by_id_;
  HashMap<StringId, ScriptId> by_url_;
  LoggedUrls logged_urls_;
};

}  // namespace tickscope::internal
