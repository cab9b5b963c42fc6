#include "import/v8/code/script_table.h"

#include "import/v8/code/script_identity.h"
#include "import/v8/scan/fields.h"

namespace tickscope::internal {

bool ScriptTable::AddSource(std::string_view fields) {
  Fields reader(fields);
  const int64_t id = reader.Integer();
  const std::string_view url = dialect_.is_quoted() ? Unquote(reader.Text()) : reader.Text();
  if (!reader.ok() || id < 0) return false;
  Script& script = Intern(id, url);
  if (!options_.keep_source) return true;
  script.source_is_escaped = dialect_.escapes() == Escapes::kCurrent;
  const std::string_view source = dialect_.is_quoted() ? Unquote(reader.rest()) : reader.rest();
  script.source = builder_.profile().strings.Adopt(
      script.source_is_escaped ? std::string(source) : Unescape(source, dialect_.escapes()));
  return true;
}

bool ScriptTable::AddDetails(std::string_view fields) {
  Fields reader(fields);
  const int64_t id = reader.Integer();
  const std::string_view url = reader.Text();
  reader.Integer();
  reader.Integer();
  if (!reader.ok() || id < 0) return false;
  if (options_.keep_source && !reader.rest().empty())
    Intern(id, url).source_map_url = builder_.Intern(Unescape(reader.rest(), dialect_.escapes()));
  return true;
}

Script& ScriptTable::Intern(int64_t logged_id, std::string_view logged_url) {
  auto [at, is_new] = by_id_.try_emplace(logged_id);
  if (is_new) at.value() = builder_.profile().scripts.Add({.logged_id = logged_id});
  Script& script = builder_.profile().scripts[at->second];
  script.url = builder_.Intern(DecodePath(logged_url, dialect_));
  if (script.url != StringId::kEmpty) by_url_[script.url] = at->second;
  logged_urls_.emplace(logged_url);
  return script;
}

void ScriptTable::SeeFunction(int64_t logged_id, int64_t start, StringId logged_name) {
  if (start < 0) return;
  const auto [at, is_new] = first_functions_.try_emplace(logged_id);
  if (is_new || start < at->second.start) at.value() = {start, logged_name};
}

void ScriptTable::InferOffsets(const StringPool& logged_names) {
  for (const auto& [logged_id, first] : first_functions_) {
    const auto script = by_id_.find(logged_id);
    if (script == by_id_.end()) continue;
    const CodeName name =
        DecodeCodeName("JS", -1, logged_names[first.logged_name], dialect_, logged_urls_);
    if (name.logged_position)
      InferScriptOffsets(builder_.profile(), script->second, first.start, *name.logged_position);
  }
}

std::string_view ScriptTable::ShownUrl(int64_t logged_id, std::string_view logged_url) {
  const auto [at, is_new] = shown_urls_.try_emplace({logged_id, builder_.Intern(logged_url)});
  if (is_new) {
    std::string url(logged_url);
    if (const auto script = by_id_.find(logged_id); script != by_id_.end())
      url = ShownScriptUrl(builder_.profile(), script->second, logged_url);
    if (const auto* fallbacks = options_.fallback_script_urls;
        url.empty() && fallbacks != nullptr && fallbacks->contains(logged_id)) {
      url = fallbacks->at(logged_id);
    }
    at.value() = builder_.Intern(url);
  }
  return builder_.profile().strings[at->second];
}

ScriptId ScriptTable::Find(int64_t logged_id, StringId url) const {
  if (const auto found = by_id_.find(logged_id); found != by_id_.end()) return found->second;
  const auto found = by_url_.find(url);
  return found != by_url_.end() ? found->second : kNo<ScriptId>;
}

}  // namespace tickscope::internal
