// Makes kernels from nests. They start as maps, and later passes may give them another schedule.
#pragma once

#include "analysis/nests.h"
#include "loops/kernel.h"

namespace f90cuda::regions {

enum class Target : std::uint8_t { Device, Cpu };

loops::Kernel makeKernel(const analysis::NestAnalysis &nest, const analysis::LiveTest &isLive, Target target,
                         loops::Symbols &symbols);
/// For one thread. Throws a Refusal.
loops::Kernel makeSerialKernel(loops::Statements body, const analysis::LiveTest &isLive, Target target,
                               loops::Symbols &symbols);
/// Leaves in the band's live indices what the loops would have.
loops::Body finalIndices(std::span<const loops::Loop> band, const analysis::LiveTest &isLive);
/// Throws a Refusal if they take random numbers, which only a parallel loop or the library can.
void refuseLoneDraws(loops::Statements statements);

} // namespace f90cuda::regions
