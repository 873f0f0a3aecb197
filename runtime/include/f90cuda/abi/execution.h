// The interface between a region's launcher and the runtime.
#pragma once

#include "f90cuda/abi/footprint.h"
#include "f90cuda/abi/kernel.h"

namespace f90cuda {
struct Compared;
struct Grid;
struct MapBody;
} // namespace f90cuda

// The namespace is the version of the object interface: an object file links only with a runtime that has it.
namespace f90cuda::inline v2 {

/// A region's entry in the profile: a static object of its launcher.
struct Site {
  const char *file;
  int line;
  int endLine;
  struct SiteState *state = nullptr;
};

enum class Place : std::uint8_t { Original, Cpu, Gpu, Sim };

/// One execution of a region. Unless commit() is called, it counts as a run of the original code, and the
/// program's data is as it was.
class Execution {
public:
  Execution(Site &site, Module &module);
  ~Execution();
  Execution(const Execution &) = delete;
  Execution &operator=(const Execution &) = delete;

  /// False if the original code will run whatever the operands are, so that the launcher can return at once.
  bool possible() const;
  /// Makes a scalar current on the host, so that the launcher can read it.
  void fetch(const void *address, std::size_t bytes);
  /// Records, for the profile, why the launcher gives up. The first reason counts, and must outlive this.
  void decline(const char *reason);
  /// Adds a name, with a value or without, to what the profile says of the reason.
  void addDetail(const char *name, const double *value = nullptr);
  /// Says that the host will call the launcher again, so that the profile counts no run of the original code.
  void postpone();

  /// Chooses where to run: Original if a written footprint overlaps another. Moves no data.
  /// The footprints must last until commit(). Ends that may be cut at an object's end are cut in place.
  Place choose(Footprint *const *footprints, int count, const Work &work);
  /// Makes the data current at the chosen place and sets the shifts. False if there is no memory for that.
  bool prepare();
  Place place() const { return place_; }
  bool onDevice() const { return place_ >= Place::Gpu; }

  /// Uninitialised memory at the chosen place, until the execution ends. Null if there is none left.
  void *scratch(std::size_t bytes);
  /// Copy between the chosen place and the launcher's own variables, in order with the kernels.
  void read(void *to, const void *from, std::size_t bytes);
  void write(void *to, const void *from, std::size_t bytes);
  void copy(void *to, const void *from, std::size_t bytes);
  void zero(void *to, std::size_t bytes);
  /// On a device: frees `old`, unless it is null, and allocates memory that outlasts the execution, in whole
  /// units of the device's alignment. Null if there is none left, or none is wanted.
  void *replacePersistent(void *old, std::size_t oldBytes, std::size_t bytes);
  /// As the region's last step: makes some scratch the device's copy of `span`, if that can be done.
  bool adopt(Span span, const void *scratch);
  /// Saves what the region may write; false if there is no memory. It is put back unless commit() is called.
  bool checkpoint();
  /// The region has run: what it wrote is current at the chosen place only.
  void commit();
  /// Under F90CUDA_VERIFY, setAside() takes the place of commit(), and the original code then runs.
  bool verifying() const;
  void setAside(const Compared *operands, int count);
  /// On a device: a number that differs from all earlier ones if the footprint's reads may have changed
  /// since.
  std::uint64_t version(const Footprint &footprint);

  /// Whether another module than the launcher's can run at the chosen place. On the GPU, this loads it.
  bool canRun(Module &module);
  /// On a device: takes a small launch, to start it later with others. False if the caller is to start it
  /// now.
  bool hold(Kernel &kernel, const MapBody &body, const Grid &grid);

  // Place::Cpu
  int threads() const;
  /// Whether a copy of so many bytes of bins for each thread costs less than atomic additions.
  bool copiesBins(std::size_t bytes, Index leastAdditions) const;
  using Task = void (*)(void *context, const Box &part, int partNumber);
  /// Splits `box` into at most threads() parts, the same way on every run, and runs `task` on each at once.
  /// Part numbers rise with the iterations of the loop that was split.
  void parallel(const Box &box, Task task, void *context);

  // Place::Sim
  /// For the profile: a loop runs here in place of a kernel.
  void countSimulatedLaunch();

  // Place::Gpu
  void launch(Kernel &kernel, const LaunchShape &shape, void **arguments);
  /// How many blocks of this size the whole GPU holds at once.
  int residentBlocks(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes = 0);
  int multiprocessors() const;
  int sharedBytesOfMultiprocessor() const;
  /// The GPU's memory, less that of the resident arrays.
  std::size_t spareBytes() const;
  const Workspace &workspace();
  void wait();
  /// The second waits only for the kernels that were launched before the first.
  void mark();
  void waitForMark();

private:
  struct State;
  State &state();
  const State &state() const;
  Place place_ = Place::Original;
  alignas(16) unsigned char storage_[256]; ///< Holds the State, so that an execution allocates nothing.
};

} // namespace f90cuda::inline v2
