// What an object file defines and needs.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace f90cuda::driver {

/// How the sections that hold an object's halves are named, with the version of that layout.
constexpr std::string_view halvesPrefix = ".f90cuda.lto1.";

/// The same for those of stored_sections.h.
constexpr std::string_view storedPrefix = ".f90cuda.ir1.";
constexpr std::string_view waitingPrefix = ".f90cuda.waiting1.";

struct ObjectSummary {
  std::set<std::string> functions; ///< Defined, and visible to other objects.
  std::set<std::string> data;      ///< Likewise.
  std::set<std::string> weakFunctions;
  std::set<std::string> undefined;
  std::uint64_t writableBytes = 0;
  bool sharesStorage = false; ///< It has COMMON, or other writable data that another object can name.
  bool runsAtStart = false;
  bool runsAtExit = false;
  bool carriesHalves = false; ///< See lto.h.
  bool hasWaitingLoops = false;
  std::vector<std::string> storedTags;
  bool inArchive = false;
};

/// An object file, or the members of a static archive.
struct ObjectContents {
  std::vector<std::string> objects; ///< None if the file cannot be read.
  bool isArchive = false;
};
ObjectContents readObjects(const std::string &path);

/// These take the bytes of an object file, and give nothing if it is not as summarizeObjects needs.
std::optional<ObjectSummary> summarizeObject(std::string_view object);
std::optional<std::string> sectionOf(const std::string &object, const std::string &name);

/// The file, or each member if it is a static archive. Nothing if any part is not a 64-bit ELF object file of
/// machine code: a shared library, a linker script, an object for link-time optimisation, a damaged file.
std::optional<std::vector<ObjectSummary>> summarizeObjects(const std::string &path);

/// Turns the object's common symbols that start with `prefix` into references to another file's.
void makeCommonsExternal(std::string &object, std::string_view prefix);
/// Under -mcmodel=medium, `ld -r` leaves an empty section named LARGE_COMMON. The next link would take each
/// large COMMON block to be defined in it.
void renameLargeCommonSection(std::string &object);
/// Lets a symbol stay undefined, and then be null.
void makeWeak(std::string &object, std::string_view name);

} // namespace f90cuda::driver
