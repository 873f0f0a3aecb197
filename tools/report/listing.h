// The program's source, with what became of each loop and what each line cost.
#pragma once

#include "run.h"

namespace f90cuda::report {

class Listing {
public:
  /// Reads the files of which the run has something to say. Those that have moved are sought in `folders`.
  Listing(const Run &run, const std::vector<std::string> &folders);

  /// FILE:LINES, as a link if the line is shown.
  std::string link(const Place &place) const;
  std::string html() const;
  /// The files that could not be read.
  std::vector<std::string> missing() const;

private:
  struct File {
    std::size_t number = 0;
    std::vector<std::string> lines;   ///< None if it could not be read.
    std::map<int, std::string> notes; ///< HTML, by line.
    std::map<int, std::string> fates; ///< A class for each line in a loop.
    double weight = 0;
  };

  void note(const Place &place, const char *kind, const std::string &html, double seconds = 0);
  void addRemarks(const Run &run);
  void addCosts(const Run &run);
  static std::string htmlOf(const std::string &name, const File &file, bool isOpen);

  std::map<std::string, File> files_;
};

} // namespace f90cuda::report
