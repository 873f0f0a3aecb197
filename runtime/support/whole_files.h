// Reading and writing a file in one piece.
#pragma once

#include <string>

namespace f90cuda::runtime {

/// The first 4096 bytes of a file, or nothing.
std::string readSmallFile(const std::string &path);

/// Replaces the file whole or not at all. False, with errno set, if it could not.
bool writeAtomically(const std::string &path, const std::string &text);

} // namespace f90cuda::runtime
