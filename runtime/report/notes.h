// What the compiler said of this program, as its object files carry it: see f90cuda/abi/notes.h.
#pragma once

#include "support/source_lines.h"
#include "support/stack_trace.h"

#include <map>
#include <set>
#include <vector>

namespace f90cuda::runtime {

struct Obstacle {
  SourceLines place;
  std::string code;
  std::string message;
  std::string remedy;
};

struct Remark : SourceLines {
  std::string outcome;
  bool repeats = false; ///< A loop over time steps, which is meant to be serial.
  std::string message;
  std::vector<Obstacle> obstacles;

  bool isParallel() const { return outcome == "parallel"; }
  bool isUntranslated() const { return outcome == "untranslated"; }
};

class Notes {
public:
  static Notes ofThisProcess();
  /// Adds the contents of one binary's section. Lines that make no sense are passed over.
  void add(std::string_view text);

  std::vector<Remark> remarks;
  /// For each file as the compiler was given it, a path by which to read it.
  std::map<std::string, std::string> paths;
  std::set<std::string> binaries; ///< Those that have notes.

  /// The compiler's name for a file that debug information names. Empty if it has not seen it.
  std::string nameOf(const std::string &path) const;
  /// Those whose lines include that one, outermost first.
  std::vector<const Remark *> around(const std::string &file, int line) const;
  /// Why the file that defines it was left to gfortran, or null.
  const Remark *untranslated(const std::string &symbol) const;
  /// The symbols of other files that a line calls.
  std::vector<std::string> calledAt(const std::string &file, int line) const;

private:
  std::map<std::string, std::vector<std::size_t>> remarksOfFile_;
  std::map<std::string, std::size_t> untranslated_;
  std::multimap<std::pair<std::string, int>, std::string> calls_;
};

/// A stack, in the user's terms.
struct CallChain {
  std::vector<Frame> frames; ///< Innermost first, with the compiler's names for files.
  std::string library;       ///< The library or foreign routine that the innermost has called, if any.
};

/// Whether it is a library of the host's whose calls the runtime takes, and may pass on.
bool mayBeServed(std::string_view library);

class CallChains {
public:
  /// It can tell only of these stacks.
  CallChains(const std::vector<Stack> &stacks, const Notes &notes) : symbolizer_(stacks), notes_(notes) {}
  CallChain of(const Stack &stack);

private:
  Symbolizer symbolizer_;
  const Notes &notes_;
  std::map<std::string, std::string> names_;
};

} // namespace f90cuda::runtime
