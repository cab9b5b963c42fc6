#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/notes.h"
#include "import/import_options.h"

namespace tickscope::internal {

// The file that an importer reads, the options for it, and the way its problems reach the user. A
// `place` says where in the file a problem is, in the format's own terms: "nodes[12]", "line 3".
class Origin {
 public:
  Origin(std::string name, ImportOptions options, Notes& notes)
      : name_(std::move(name)), options_(std::move(options)), notes_(notes) {}

  const std::string& name() const { return name_; }
  const ImportOptions& options() const { return options_; }

  // The file cannot be used. Throws Error.
  [[noreturn]] void Refuse(std::string_view place, std::string_view problem,
                           std::string_view remedy = "copy or record the profile again") const;

  // Refuse() for the two limits that most formats share.
  [[noreturn]] void RefuseExcess(std::string_view place) const;
  [[noreturn]] void RefuseDeepStack(std::string_view place) const;

  // One record is damaged, and `outcome` says what was done about it. Throws Error if strict.
  void NoteDamage(std::string_view place, std::string_view problem, std::string_view outcome) const;

  // Something that the user should know about a sound file. `kind` is as in Notes::Add.
  void Note(std::string_view kind, std::string_view text) const { notes_.Add(kind, text, {name_}); }

 private:
  std::string name_;
  ImportOptions options_;
  Notes& notes_;
};

}  // namespace tickscope::internal
