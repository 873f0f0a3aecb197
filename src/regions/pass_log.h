// Runs passes: times each, verifies its result, and keeps that as text for --emit-passes.
#pragma once

#include "loops/verify.h"
#include "support/timings.h"

#include <source_location>

namespace f90cuda::regions {

/// Passes are numbered by the lines that name them, which are in the order in which they run.
struct PassName {
  PassName(const char *name, std::source_location where = std::source_location::current())
      : text(name), line(where.line()) {}

  const char *text;
  unsigned line;
};

/// For all the regions of a file.
class PassLog {
public:
  struct Listing {
    std::string pass;
    std::string text;
  };

  PassLog(support::Timings &times, bool keepsText) : timings(times), keepsText_(keepsText) {}

  support::Timings &timings;

  void record(PassName pass, const std::string &heading, const std::function<std::string()> &print);
  /// `attempt` says what was tried, as in "in parallel".
  void record(const ir::Location &location, const std::string &attempt, const loops::Refusal &refusal);

  /// Of the passes that ran, in order.
  std::vector<Listing> listings() const;
  /// A line for each refusal, also for those that no remark mentions.
  const std::string &refusals() const { return refusals_; }

private:
  bool keepsText_;
  std::map<unsigned, Listing> listings_;
  std::string refusals_;
};

/// For one region.
class PassRunner {
public:
  PassRunner(PassLog &log, const loops::PlannedRegion &planned, std::string heading)
      : log_(log), planned_(planned), heading_(std::move(heading)) {}

  loops::Stage stage = loops::Stage::Lowered;

  void operator()(PassName pass, const std::function<void()> &work);
  /// For a pass that changes only a kernel which is not yet in the plan.
  void operator()(PassName pass, const loops::Kernel &kernel, const std::function<void()> &work);

private:
  void verifyAfter(PassName pass, const std::function<void()> &verify);

  PassLog &log_;
  const loops::PlannedRegion &planned_;
  std::string heading_;
};

} // namespace f90cuda::regions
