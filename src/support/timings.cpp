#include "support/timings.h"

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <sstream>

namespace f90cuda::support {

void Timings::add(std::string_view name, double seconds) {
  if (isOn_) entries_[indexOf(name)].seconds += seconds;
}

std::size_t Timings::indexOf(std::string_view name) {
  const std::size_t index = std::ranges::find(entries_, name, &Entry::name) - entries_.begin();
  if (index == entries_.size()) entries_.push_back({std::string(name)});
  return index;
}

void Timings::begin(std::string_view name) {
  chargeInnermost();
  running_.push_back(indexOf(name));
}

void Timings::end() {
  chargeInnermost();
  running_.pop_back();
}

void Timings::chargeInnermost() {
  const double now = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  if (!running_.empty()) entries_[running_.back()].seconds += now - chargedUntil_;
  chargedUntil_ = now;
}

std::string asTable(const std::string &heading, const Timings &timings) {
  if (timings.entries().empty()) return {};
  std::ostringstream table;
  table << heading << '\n' << std::fixed << std::setprecision(3);
  double total = 0;
  for (const auto &[name, seconds] : timings.entries()) {
    table << std::setw(10) << seconds << "  " << name << '\n';
    total += seconds;
  }
  table << std::setw(10) << total << "  total\n";
  return table.str();
}

} // namespace f90cuda::support
