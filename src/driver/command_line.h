// gfortran's command line with f90cuda's own options, sorted into what the driver needs to know.
#pragma once

#include "driver/process.h"

#include <cstdint>
#include <optional>

namespace f90cuda::driver {

/// One of gfortran's options. `value` is set for those that may take theirs as a separate word, however the
/// user wrote it: `-Ia` and `-I a` both have the name "-I".
struct Flag {
  std::string name;
  std::optional<std::string> value;

  Arguments words() const { return value ? Arguments{name, *value} : Arguments{name}; }
};
using Flags = std::vector<Flag>;

Arguments wordsOf(const Flags &flags);

enum class InputKind : std::uint8_t {
  Fortran,
  OtherSource,  ///< C, C++, assembly, or Fortran from a pipe.
  LinkerFile,   ///< An object file or a library.
  LinkerOption, ///< -l, -Wl, and -Xlinker, whose places among the files matter.
};

struct Input {
  InputKind kind = InputKind::LinkerFile;
  std::string path;     ///< For a LinkerOption, its spelling as one word.
  std::string language; ///< From -x; empty if the file's name decides.

  Arguments words() const;
};

enum class Action : std::uint8_t {
  Help,
  Forward, ///< Nothing is compiled to an object or linked, or gfortran will refuse: its business alone.
  Compile,
  Link,
};

enum class Explain : std::uint8_t { No, Text, Json, Obstacles };

struct CommandLine {
  Action action = Action::Link;
  Flags flags; ///< Without -c, -o, -x and the inputs.
  std::vector<Input> inputs;
  std::optional<std::string> output;
  Arguments forwarded; ///< All but f90cuda's own options.

  Explain explain = Explain::No;
  std::string emitFolder;
  std::string passFolder;
  bool timePasses = false;
  std::string gpuArchitectures;
  bool gpu = true;
  bool strictFp = false;

  bool has(std::string_view flag) const;
};

/// Replaces each @FILE by the words in it.
Arguments expandResponseFiles(const Arguments &arguments);
/// Expands response files. Throws std::runtime_error if one of f90cuda's own options is wrong.
CommandLine parseCommandLine(const Arguments &arguments);

/// Whether the word after this one is its value.
bool takesValue(std::string_view word);

/// A pattern that ends in `*` matches any word that starts with the rest of it.
bool isOneOf(std::string_view word, std::initializer_list<std::string_view> patterns);

} // namespace f90cuda::driver
