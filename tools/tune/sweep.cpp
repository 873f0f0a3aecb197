#include "sweep.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fmt/format.h>
#include <ostream>

namespace f90cuda::tune {

const Sample &Sweep::best() const { return *std::ranges::max_element(samples, {}, &Sample::rate); }

double secondsOnce(const Action &action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Meter::seconds(const Action &action, const Action &finish) const {
  int calls = 1;
  const auto batch = [&] {
    for (int call = 0; call < calls; ++call) action();
    finish();
  };
  finish();
  double best = secondsOnce(batch);
  for (int batches = 1; batches < 3 || best < effort.period; ++batches) {
    if (best >= effort.period) {
      best = std::min(best, secondsOnce(batch));
      continue;
    }
    calls *= best < effort.period / 8 ? 8 : 2;
    best = secondsOnce(batch);
    batches = 0;
  }
  return best / calls;
}

Sweep Meter::sweep(Sweep sweep, const std::vector<Setting> &settings,
                   const std::function<double(Setting)> &rateAt) const {
  constexpr std::size_t dots = 30;
  progress_ << fmt::format("{} {:<11}", sweep.device, sweep.quantity) << std::flush;
  double spent = 0;
  for (std::size_t done = 0; done < settings.size() && spent <= effort.sweepSeconds; ++done) {
    spent += secondsOnce([&] { sweep.samples.push_back({settings[done], rateAt(settings[done])}); });
    progress_ << std::string((done + 1) * dots / settings.size() - done * dots / settings.size(), '.')
              << std::flush;
  }
  announce(fmt::format(" {} of {} settings", sweep.samples.size(), settings.size()));
  return sweep;
}

void Meter::announce(const std::string &text) const { progress_ << text << '\n' << std::flush; }

void checkMean(const std::string &probe, double mean, double expected) {
  constexpr double tolerance = 0.02;
  if (!(std::abs(mean - expected) <= tolerance * expected))
    throw std::runtime_error(fmt::format("{} gave a mean of {}, but should give {}", probe, mean, expected));
}

} // namespace f90cuda::tune
