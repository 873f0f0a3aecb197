#include "f90cuda/teams.h"

#include <algorithm>
#include <bit>

namespace f90cuda {

void launchTeams(Execution &execution, Kernel &kernel, void *body, SimulatedTeam simulate, Index iterations,
                 Index mostTeams, Index width) {
  if (iterations <= 0) return;
  if (execution.place() == Place::Sim) {
    constexpr Index simulatedTeams = 3;
    execution.countSimulatedLaunch();
    return forEachScrambled(iterations, [&](Index iteration) {
      simulate(body, iteration % std::min(mostTeams, simulatedTeams), iteration);
    });
  }
  // Large teams are few, so that their work arrays stay in the cache.
  constexpr Index warp = 32;
  const unsigned threads = std::bit_floor(static_cast<unsigned>(std::clamp<Index>(width, warp, largestTeam)));
  const Index teams = std::min<Index>(mostTeams, execution.residentBlocks(kernel, threads));
  void *arguments[] = {body, &iterations};
  execution.launch(kernel, {.grid = {static_cast<unsigned>(teams), 1, 1}, .block = {threads, 1, 1}},
                   arguments);
}

} // namespace f90cuda
