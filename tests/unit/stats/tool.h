// Running the command on a file that a test writes.
#pragma once

#include "stats/command.h"

#include <fstream>
#include <gtest/gtest.h>
#include <sstream>
#include <unistd.h>

namespace f90cuda::stats {

using Words = std::vector<std::string>;

class Tool : public testing::Test {
protected:
  void SetUp() override { close(mkstemp(path.data())); }
  void TearDown() override { unlink(path.c_str()); }

  int run(const std::string &contents, const Words &words = {}) {
    std::ofstream(path, std::ios::binary) << contents;
    std::vector<const char *> arguments{"f90cuda-stats"};
    for (const std::string &word : words) arguments.push_back(word.c_str());
    arguments.push_back(path.c_str());
    std::ostringstream outStream, errorStream;
    const int status =
        runCommand(static_cast<int>(arguments.size()), arguments.data(), outStream, errorStream);
    out = outStream.str();
    errors = errorStream.str();
    return status;
  }

  /// The number after `label` in the output.
  double printed(const std::string &label) const {
    const std::size_t at = out.find(label);
    return at == std::string::npos ? __builtin_nan("") : std::strtod(&out[at + label.size()], nullptr);
  }

  /// Whether it gives the statistics of `plain`, which is a line of plain numbers.
  testing::AssertionResult readsAs(const std::string &contents, const std::string &plain,
                                   const Words &words = {}) {
    if (run(plain) != 0) return testing::AssertionFailure() << errors;
    const std::string expected = out;
    return testing::AssertionResult(run(contents, words) == 0 && out == expected) << out << errors;
  }

  testing::AssertionResult stops(const std::string &contents, const Words &parts, const Words &words = {}) {
    bool stopped = run(contents, words) == 1 && out.empty();
    for (const std::string &part : parts) stopped = stopped && contains(errors, part);
    return testing::AssertionResult(stopped) << out << errors;
  }

  static testing::AssertionResult contains(const std::string &text, const std::string &part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << text;
  }

  static std::string repeated(const std::string &text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
  }

  std::string path = testing::TempDir() + "stats-XXXXXX";
  std::string out, errors;
};

} // namespace f90cuda::stats
