#pragma once

#include <string>

#include "cli/session.h"
#include "present/page/page.h"

namespace tickscope::internal {

// The steps that `html`, `run --html` and `diff -o X.html` share.

// A page as --no-source and --jobs ask for it.
HtmlPage StartPage(const Session& session);

// Adds what the shared filters select of `profile`.
void AddToPage(Session& session, const Profile& profile, std::string label, HtmlPage& page);

// Writes the page to `path`, or for "-" to standard output, and notes whether source text is in
// it. With --open, shows it in a browser.
void DeliverPage(Session& session, HtmlPage& page, const Diff* diff, const std::string& path);

}  // namespace tickscope::internal
