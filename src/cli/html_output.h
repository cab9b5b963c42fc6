#pragma once

#include <string>

#include "cli/session.h"
#include "present/page/page.h"

namespace tickscope::internal {

// The steps that `html`, `run --html` and `diff -o X.html` share.

// Starts an empty page, with the options --no-source and --jobs applied.
HtmlPage StartPage(const Session& session);

// Adds the part of `profile` that the shared filters select. `label` names it in the page's picker.
void AddToPage(Session& session, const Profile& profile, std::string label, HtmlPage& page);

// Writes the page to `path`, or for "-" to standard output, and notes whether source text is in
// it. With --open, shows it in a browser.
void DeliverPage(Session& session, HtmlPage& page, const Diff* diff, const std::string& path);

}  // namespace tickscope::internal
