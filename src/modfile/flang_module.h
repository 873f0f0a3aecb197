// The header of Flang's module files: a checksum, and the checksums of the modules that this one uses.
#pragma once

#include <string>
#include <vector>

namespace f90cuda::modfile {

struct Need {
  std::string module;
  std::string checksum;
};

/// Empty if the text has no header.
std::string checksumOf(std::string_view moduleFile);
/// What Flang wrote down, intrinsic modules aside.
std::vector<Need> needsOf(std::string_view moduleFile);
std::string sourceOf(std::string_view moduleFile);

/// Makes a module file of a module's source. The header is a comment, so the result is still Fortran.
/// `needs` become plain comments. Flang does not check those, but they make the checksum change with any
/// module that this one depends on, however indirectly.
std::string withHeader(const std::string &source, const std::vector<Need> &needs);

} // namespace f90cuda::modfile
