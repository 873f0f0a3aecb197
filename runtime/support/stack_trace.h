// Finding the line of the user's program that called the runtime.
#pragma once

#include "support/span.h"

#include <map>
#include <string>
#include <vector>

namespace f90cuda::runtime {

/// Addresses within the calls that are in progress, innermost first.
using Stack = std::vector<Address>;
constexpr std::size_t deepestStack = 24;

Stack currentStack();
/// In a signal's handler: the stack of the instruction that raised it, without the system's libraries.
Stack stackOfFault(Address instruction);

struct Frame {
  std::string function;
  std::string file; ///< Empty without debug information.
  int line = 0;
  auto operator<=>(const Frame &) const = default;
};

/// Asks addr2line about the addresses of some stacks, once for each binary, when one of them is first needed.
class Symbolizer {
public:
  explicit Symbolizer(const std::vector<Stack> &stacks);

  /// The path of the binary that holds it, or nothing.
  std::string binaryAt(Address address) const;
  /// Innermost first, with those that are inlined there. None in the runtime, or without addr2line.
  const std::vector<Frame> &framesAt(Address address);

private:
  struct Binary {
    std::string path;
    Address base = 0;
    Span loaded;
    bool wasAsked = false;
  };
  void lookUp(const Binary &binary);

  std::vector<Binary> binaries_;
  std::map<Address, std::vector<Frame>> frames_;
};

/// The path by which the process can open one of its binaries, of which the loader gives this name.
std::string pathOfBinary(const char *name);
/// As in "the host at heat.f90:20".
std::string describe(const Frame &frame);

/// Its innermost call that is the user's: the line if the program has debug information, or
/// else the procedure. It asks addr2line, and without that says only that it was host code.
std::string describeCaller(const Stack &stack);

} // namespace f90cuda::runtime
