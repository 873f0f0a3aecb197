// The driver's own cost for a launch and for a step that waits for two sums, and the link's rate from pinned
// memory.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

__global__ void update(int count, double *small, const double *other, int step) {
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < count) small[item] = 0.5 * small[item] + step * other[item];
}

/// One block of 1024 threads.
__global__ void relaxAndSum(int count, double *values, double mean, double *sum) {
  __shared__ double total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  double own = threadIdx.x < count ? values[threadIdx.x] = 0.5 * (values[threadIdx.x] + mean) : 0;
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(~0U, own, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, own);
  __syncthreads();
  if (threadIdx.x == 0) *sum = total;
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "peer: error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

template <class Work> double bestSeconds(const Work &work) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaDeviceSynchronize());
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

} // namespace

int main() {
  constexpr int launches = 20000;
  constexpr std::size_t bytes = 1 << 30;
  double *host = nullptr, *device = nullptr;
  check(cudaMallocHost(&host, bytes));
  check(cudaMalloc(&device, bytes));
  const double launch = bestSeconds([&] {
    for (int step = 0; step < launches; ++step) update<<<4, 256>>>(1000, device, device + 1024, step);
  });
  const double solve = bestSeconds([&] {
    *host = 0;
    for (int half = 0; half < 2 * launches; ++half) {
      relaxAndSum<<<1, 1024>>>(1000, device + half % 2 * 1024, *host / 1000, host);
      check(cudaDeviceSynchronize());
    }
  });
  const double up = bestSeconds([&] { check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice)); });
  const double down = bestSeconds([&] { check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost)); });
  std::printf("launch %g us\nsolve %g us\nupload %g GB/s\ndownload %g GB/s\n", 1e6 * launch / launches,
              1e6 * solve / launches, 1e-9 * bytes / up, 1e-9 * bytes / down);
}
