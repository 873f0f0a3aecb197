// Running other programs, with no shell between, and stopping them when the driver is told to stop.
#pragma once

#include "support/timings.h"

#include <string>
#include <sys/types.h>
#include <vector>

namespace f90cuda::driver {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments left, const Arguments &right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

/// Thrown once a signal has asked the driver to stop, so that destructors clean up. It is no std::exception,
/// so that nothing takes it for a failure to recover from.
struct Interrupted {};

/// Turns the signals that end a program into Interrupted.
void catchSignals();
/// Ends the driver by the signal that it caught, if any.
void raiseCaughtSignal();

struct Command {
  Arguments arguments; ///< The first is the program's path.
  std::string scratch; ///< A folder for the program's own temporary files, and for its captured output.
  bool runInScratch = false;
  bool captureOutput = false;
  bool captureErrors = false;
  bool takesMessage = false; ///< Its standard input waits for Process::send.
  std::string purpose;       ///< Under this name, `timings` gets its CPU time and that of its children.
  support::Timings *timings = nullptr;
};

struct Completion {
  int status = 0; ///< 128 plus the number of the signal, if one ended the program.
  int signal = 0;
  std::string output;
  std::string errors;
};

/// A running program. If nobody waits for it, it is ended together with all that it started.
class Process {
public:
  explicit Process(Command command);
  ~Process();
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;

  /// Gives a short text as the whole of its standard input.
  void send(std::string_view message);
  Completion wait();

private:
  pid_t id_ = 0;
  int input_ = -1;
  std::string outputFile_;
  std::string errorFile_;
  std::string purpose_;
  support::Timings *timings_;
};

inline Completion run(Command command) { return Process(std::move(command)).wait(); }

/// Becomes the program, which so gets the terminal and the signals. Returns only if the arguments are too
/// long for that.
void tryBecome(const Arguments &arguments);

} // namespace f90cuda::driver
