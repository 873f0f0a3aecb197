// Bounds the time that the analysis of one region takes, by counting the problems that isl is given.
#pragma once

namespace f90cuda::analysis {

/// Counts while it exists. A later one, for a region inside, has a count of its own.
class Effort {
public:
  Effort();
  ~Effort();
  Effort(const Effort &) = delete;
  Effort &operator=(const Effort &) = delete;

  /// Throws a Refusal once the budget is spent.
  static void spend();
  /// Whether enough is left to look for a better schedule than one that is at hand.
  static bool allowsSearch();

private:
  int outerProblems_;
};

} // namespace f90cuda::analysis
