#include "reducer.h"

#include "common/gpu_problem.h"
#include "common/parallel.h"
#include "common/restart.h"
#include "stopwatch.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#ifdef __x86_64__
#define F90CUDA_WIDEST_SIMD __attribute__((target_clones("avx2", "default")))
#else
#define F90CUDA_WIDEST_SIMD
#endif

namespace f90cuda {
extern Module sumsModule;
}

namespace f90cuda::stats {
namespace {

using Values = std::span<const double>;

/// The most values that one accumulator takes in a row, which bounds the rounding of its squares.
constexpr std::size_t runLength = 512;

Sums plainSums(Values values, Frame frame) {
  Sums sums;
  for (const double value : values) sums.add(value, frame);
  return sums;
}

constexpr std::size_t simdLanes = 4;

F90CUDA_WIDEST_SIMD Sums simdSums(Values values, Frame frame) {
  using Vector = double __attribute__((vector_size(simdLanes * sizeof(double))));
  SumsOf<Vector> lanes;
  std::size_t done = 0;
  for (; done + simdLanes <= values.size(); done += simdLanes) {
    Vector vector;
    std::memcpy(&vector, &values[done], sizeof vector);
    lanes.add(vector, frame);
  }
  Sums sums = plainSums(values.subspan(done), frame);
  for (std::size_t k = 0; k < simdLanes; ++k)
    sums.merge({lanes.sum[k], lanes.lost[k], lanes.squares[k], lanes.minimum[k], lanes.maximum[k]});
  return sums;
}

/// Halves `values` until `sumsOf` can take them.
template <class SumsOfRun>
Sums pairwise(Values values, const Frame &frame, std::size_t longest, const SumsOfRun &sumsOf) {
  if (values.size() <= longest) return sumsOf(values, frame);
  const std::size_t half = values.size() / 2;
  Sums sums = pairwise(values.first(half), frame, longest, sumsOf);
  sums.merge(pairwise(values.subspan(half), frame, longest, sumsOf));
  return sums;
}

} // namespace

std::string gpuProblem() { return tools::gpuProblem(sumsModule); }

Reducer::Reducer(TargetMode target) : module_{sumsModule.image} {
  if (const std::string problem = target == TargetMode::Gpu ? gpuProblem() : ""; !problem.empty())
    throw std::runtime_error("no GPU can be used: " + problem);
  runtime::Settings settings = runtime::readSettings(std::getenv);
  settings.mode = target;
  tools::restartRuntime(settings);
  if (target == TargetMode::Serial) return;
  constexpr double endless = 1e12; // The input's size is not known, and every thread should take part.
  execution_.emplace(site_, module_);
  const Work work{.operations = endless, .bytes = endless, .parallelism = endless};
  if (execution_->choose(nullptr, 0, work) == Place::Original || !execution_->prepare())
    throw std::runtime_error("there is no code for this target");
  execution_->commit();
}

int Reducer::readers() const { return execution_ ? tools::threadLimit() : 1; }

Moments Reducer::reduce(std::span<const Piece> pieces) {
  Moments moments;
  Index count = 0;
  double sample = 0;
  for (const Piece &piece : pieces) {
    moments.merge(piece.repeats);
    if (count == 0 && !piece.values.empty()) sample = piece.values.front();
    count += std::ssize(piece.values);
  }
  if (count == 0) return moments;
  const bool onDevice = execution_ && execution_->onDevice();
  if (onDevice) upload(pieces, count);
  const Stopwatch watch;
  const auto sumsIn = [&](const Frame &frame) { return sumsOnHost(pieces, frame); };
  moments.merge(onDevice ? reduceOnDevice(count, sample) : Moments::measure(count, sample, sumsIn));
  computeSeconds += watch.seconds();
  return moments;
}

Sums Reducer::sumsOnHost(std::span<const Piece> pieces, const Frame &frame) {
  if (execution_)
    return runThreads<Sums>(*execution_, {std::ssize(pieces)}, [=](Sums &sums, const Box &part, int) {
      for (Index piece = part.begin[0]; piece < part.end[0]; ++piece)
        sums.merge(pairwise(pieces[piece].values, frame, simdLanes * runLength, simdSums));
    });
  Sums sums;
  for (const Piece &piece : pieces) sums.merge(pairwise(piece.values, frame, runLength, plainSums));
  return sums;
}

double *Reducer::deviceValues(Index count) {
  if (count <= deviceCapacity_) return deviceValues_;
  // Scratch memory lasts as long as the execution, so it grows in few steps.
  deviceCapacity_ = count + count / 2;
  deviceValues_ = static_cast<double *>(execution_->scratch(deviceCapacity_ * sizeof(double)));
  if (deviceValues_ == nullptr) throw std::runtime_error("the device has too little memory");
  return deviceValues_;
}

void Reducer::upload(std::span<const Piece> pieces, Index count) {
  double *next = deviceValues(count);
  const Stopwatch watch;
  for (const Piece &piece : pieces) {
    execution_->write(next, piece.values.data(), piece.values.size() * sizeof(double));
    next += piece.values.size();
  }
  execution_->wait();
  copySeconds += watch.seconds();
}

Moments Reducer::reduceOnDevice(Index count, double sample) {
  // A GPU's many threads each take a short run. The simulated device has only a few.
  const std::size_t longest = execution_->place() == Place::Sim ? runLength : SIZE_MAX;
  const auto launch = [&](Values values, const Frame &frame) {
    double *first = deviceValues_ + (values.data() - deviceValues_);
    return runMap(*execution_, kernel_, SumsBody{{first, first + 1}, frame}, {std::ssize(values)});
  };
  return Moments::measure(count, sample, [&](const Frame &frame) {
    return pairwise(Values(deviceValues_, count), frame, longest, launch);
  });
}

} // namespace f90cuda::stats
