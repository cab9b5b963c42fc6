#pragma once

#include <string>
#include <system_error>
#include <vector>

// Lists, creates and removes folders, without throwing Error.

namespace tickscope::internal {

// The names of a folder's entries of every kind, in the order that the system gives them. If the
// folder cannot be read to its end, returns the names so far, and sets `*error` if that is given.
std::vector<std::string> NamesIn(const std::string& folder, std::error_code* error = nullptr);

// Creates one folder. It is an error if the name is taken.
std::error_code CreateFolder(const std::string& path);

// Creates a folder and those above it. Returns false if it already exists, or on an error.
bool CreateFolders(const std::string& path, std::error_code& error);

// These are for cleaning up, so they ignore failure.
void RemoveFile(const std::string& path);
void RemoveFolderIfEmpty(const std::string& path);
void RemoveFolderAndContents(const std::string& path);

}  // namespace tickscope::internal
