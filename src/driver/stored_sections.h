// The sections in which an object keeps what the link needs. A final link leaves them out. See
// docs/internals/linking.md.
#pragma once

#include "driver/command_line.h"
#include "driver/object_file.h"

namespace f90cuda::driver {

/// How the kernels of an object's waiting loops are to be compiled.
struct KernelSettings {
  std::string source;
  CommandLine line;
  bool hasVectorMath = false;
};

/// C++ that puts a file into a section with those flags of the assembler's.
std::string embeddingCode(const std::string &section, const std::string &flags, const std::string &file);

/// C++ that puts `storedFile`, which lies in the folder where g++ runs, into the object. With `settings`, the
/// object has waiting loops.
std::string storingCode(const std::string &folder, const std::string &storedFile,
                        const std::optional<KernelSettings> &settings);

struct StoredSections {
  std::string tag;
  std::string stored;
  std::optional<KernelSettings> settings;
};

/// A partial link may have put several in one object.
std::vector<StoredSections> storedSectionsOf(const std::string &object, const ObjectSummary &summary);

} // namespace f90cuda::driver
