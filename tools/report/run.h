// The profiles of one run, of one rank or many, as one.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace f90cuda::report {

struct Place {
  std::string file;
  int line = 0;
  int endLine = 0;
  auto operator<=>(const Place &) const = default;
};

struct Obstacle {
  Place place;
  std::string code;
  std::string message;
  std::string remedy;
};

struct Remark {
  std::string outcome;
  bool repeats = false;
  std::string message;
  std::vector<Obstacle> obstacles;
};

struct Advice {
  Obstacle obstacle;
  double gain = 0;
  double largestGain = 0; ///< Of any rank. That rank's words are kept.
};

struct Region {
  double seconds = 0;
  double gpuSeconds = 0;
  double width = 0;
  std::map<std::string, double> runs; ///< By place and reason.
};

struct Transfer {
  double bytes = 0;
  double copies = 0;
  double seconds = 0;
};

struct Rank {
  std::string name;
  std::map<std::string, double> times;
  double seconds = 0;
};

/// But for those of `ranks`, figures are means over the ranks.
struct Run {
  std::string target;
  std::string gpu;
  double seconds = 0;
  double forecast = 0;
  std::vector<Rank> ranks;
  std::map<std::pair<std::string, int>, Advice> advice;
  std::map<Place, Region> regions;
  std::map<std::pair<Place, std::string>, Transfer> transfers; ///< By place and description.
  std::map<std::pair<Place, std::string>, double> host;        ///< By place and procedure.
  std::map<Place, Remark> remarks;
  std::map<std::string, std::string> sources;
};

/// Throws std::runtime_error, naming the file and the cause.
Run readRun(const std::vector<std::string> &profiles);

} // namespace f90cuda::report
