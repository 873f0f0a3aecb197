// Where the processor's time goes, for --time-passes.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace f90cuda::support {

/// Adds up seconds of CPU time by name. While it is off, it records nothing and reads no clock.
class Timings {
public:
  struct Entry {
    std::string name;
    double seconds = 0;
  };

  explicit Timings(bool isOn = false) : isOn_(isOn) {}

  /// Returns what `work` returns. The time of a nested call is charged to the inner name only.
  template <class F> decltype(auto) time(std::string_view name, F &&work) {
    const Interval interval(*this, name);
    return std::forward<F>(work)();
  }

  /// For time that another process has spent.
  void add(std::string_view name, double seconds);
  /// In the order of first use.
  const std::vector<Entry> &entries() const { return entries_; }

private:
  /// Also ends when the work throws.
  class Interval {
  public:
    Interval(Timings &timings, std::string_view name) : timings_(timings) {
      if (timings_.isOn_) timings_.begin(name);
    }
    ~Interval() {
      if (timings_.isOn_) timings_.end();
    }
    Interval(const Interval &) = delete;
    Interval &operator=(const Interval &) = delete;

  private:
    Timings &timings_;
  };

  std::size_t indexOf(std::string_view name);
  void begin(std::string_view name);
  void end();
  void chargeInnermost();

  bool isOn_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> running_; ///< Indices of entries, outermost first.
  double chargedUntil_ = 0;
};

/// A heading, a line for each entry, and their total. Empty if there are no entries.
std::string asTable(const std::string &heading, const Timings &timings);

} // namespace f90cuda::support
