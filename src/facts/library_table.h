// The table of library routines: libraries.txt, and the user's additions. See docs/libraries.md.
#pragma once

#include "f90cuda/abi/libraries.h"

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace f90cuda::facts {

/// The position of an argument, from 0, if the routine has one of that meaning.
using ArgumentIndex = std::optional<std::size_t>;

/// An argument of which an MPI routine uses as much as other arguments say.
struct BufferRole {
  std::size_t place = 0;
  int flags = 0; ///< Of Message::Flag.
  ArgumentIndex count;
  ArgumentIndex counts;
  ArgumentIndex displacements;
  ArgumentIndex type;
};

struct LibraryRoutine {
  enum class Reach : std::uint8_t {
    Arguments, ///< It uses them until it returns, or until its request completes.
    Query,     ///< Likewise, and it calls nothing back. The name alone is trusted.
    Clock,     ///< Likewise, and it reads a clock.
    Unknown,   ///< It is foreign.
    Keeps,     ///< It is foreign, and may go on using its arguments.
    Shares,    ///< It is foreign, and hands out memory that others may change.
  };

  Reach reach = Reach::Arguments;
  std::string
      files; ///< Patterns for the shared libraries that it must come from; empty if any source will do.
  bool isServed = false; ///< The runtime may take its calls, and then gives the notices for `arrays`.
  std::vector<BufferRole> arrays;
  bool onlyReads = false;
  std::set<std::size_t> readOnly;
  std::set<std::size_t> ignored;
  std::vector<BufferRole> buffers;
  ArgumentIndex root;
  ArgumentIndex communicator;
  ArgumentIndex requests;
  ArgumentIndex requestCount;
  RequestAction action = RequestAction::Post;

  /// Among `buffers` and `arrays`. An element there stands for the start of one.
  const BufferRole *bufferAt(std::size_t place) const;
  bool isTrustedByName() const { return reach == Reach::Query || reach == Reach::Clock; }
  /// A symbol that shows this one to be the library's wherever it comes from. Empty if `files` names none.
  std::string witnessOf(const std::string &symbol) const;
};

class LibraryTable {
public:
  /// Earlier entries come first. Throws std::runtime_error, with `name` and the line, for a mistake.
  void add(const std::string &text, const std::string &name);
  /// By gfortran's name for the linker. Null if the routine is not listed.
  const LibraryRoutine *find(const std::string &symbol) const;

private:
  struct Entry {
    std::function<bool(const std::string &)> matches;
    LibraryRoutine routine;
  };

  std::vector<Entry> entries_;
};

/// That of the files that F90CUDA_LIBRARIES names, and then of libraries.txt. Throws if one cannot be read.
const LibraryTable &libraryTable();
/// Looks there, and remembers the answer.
const LibraryRoutine *findRoutine(const std::string &symbol);

} // namespace f90cuda::facts
