// How each tool turns its command line into a run, and a failure into a message.
#pragma once

#include <CLI/CLI.hpp>

#include <ostream>

namespace f90cuda::tools {

/// Returns the exit status: 1 for a failure, and 2 for a bad command line.
template <class Run>
int parseAndRun(CLI::App &app, int count, const char *const *arguments, std::ostream &out,
                std::ostream &errors, const Run &run) {
  try {
    app.parse(count, arguments);
    run();
    return 0;
  } catch (const CLI::ParseError &error) {
    return app.exit(error, out, errors) == 0 ? 0 : 2;
  } catch (const std::bad_alloc &) {
    errors << app.get_name() << ": error: out of memory\n";
  } catch (const std::exception &error) {
    errors << app.get_name() << ": error: " << error.what() << '\n';
  }
  return 1;
}

} // namespace f90cuda::tools
