// The copies of generated files that --emit and --emit-passes keep.
#pragma once

#include <filesystem>
#include <vector>

namespace f90cuda::driver {

/// Copies those of the files that exist into `folder`, each with a last line that says who wrote it. Throws
/// std::runtime_error, and copies none, if that would replace a file without that line. The error names
/// `option`.
void emitFiles(const std::vector<std::filesystem::path> &files, const std::filesystem::path &folder,
               const std::string &option);

/// The file's name without its extension, in characters that are safe in an #include and for nvcc.
std::string stemOf(const std::string &path);

} // namespace f90cuda::driver
