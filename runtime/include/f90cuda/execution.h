// The interface between a region's launcher and the runtime.
#pragma once

#include "f90cuda/base.h"

namespace f90cuda {
struct Compared;
struct Grid;
struct MapBody;
} // namespace f90cuda

// The namespace is the version of the object interface: an object file links only with a runtime that has it.
namespace f90cuda::inline v2 {

/// Host addresses from `begin` up to `end`.
struct Span {
  static constexpr std::uintptr_t unbounded = UINTPTR_MAX;
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  bool empty() const { return begin >= end; }
};

/// The bytes that one execution of a region may touch through one array or scalar.
struct Footprint {
  const char *name = "";
  Span reads; ///< Hulls. An `end` of Span::unbounded means as far as the object that holds `begin` goes.
  Span writes;
  /// Where the subscripts' ranges go past the declared bounds. The runtime adds what the actual argument has.
  Span readsBeyond;
  Span writesBeyond;
  /// Bytes that surely belong to the array. Any of `reads` and `writes` outside it are an estimate from a
  /// declaration that may lie, and go to a device only if they are inside one known object.
  Span certain;
  bool assumedSize = false; ///< An estimate that passes the end of its known object may be cut there.
  bool wholeObject =
      false; ///< `certain` is all of a variable that is neither a dummy nor a pointer's target.
  bool overwritten = false; ///< Every byte of `writes` is stored, and none is read before that.
  bool hostOnly = false;    ///< A scalar, which the launcher itself reads or writes on the host.
  int family =
      0; ///< Footprints of one non-zero family are different components, however their hulls overlap.
  std::intptr_t shift = 0; ///< Set by Execution::prepare: what to add to a host address on the chosen target.
};

/// Estimates for one execution of a region.
struct Work {
  double operations = 0;
  double bytes = 0;       ///< Loaded and stored. A launcher counts only the program's own arrays here.
  double parallelism = 0; ///< Independent iterations. 1 for work that only follows its data to the device.
  int launches = 1;
  bool mayAbandon = false; ///< It pays for a checkpoint.
  bool usesDoubles = true;
  bool vectorizes = false;     ///< Even the original code does.
  bool mayBeHeld = false;      ///< On a device it is one map, which goes through Execution::hold.
  bool gainsOnOneCore = false; ///< Its CPU kernel fills SIMD lanes in a way that the original code cannot.
  double temporaryBytes = 0;
  double privateBytes = 0; ///< In large work arrays, which a core's cache holds and a GPU's does not.
  // The runtime works these out.
  double untouchedBytes = 0;  ///< In pages that a run on the host would be the first to use.
  double checkpointBytes = 0; ///< Loaded and stored.
};

/// A region's entry in the profile: a static object of its launcher.
struct Site {
  const char *file;
  int line;
  int endLine;
  struct SiteState *state = nullptr;
};

/// An object file's device code, loaded on first use. `image` is a fat binary, or null without CUDA.
struct Module {
  const void *image;
  void *handle = nullptr;
};

struct Kernel {
  Module *module;
  const char *name;
  Kernel *merged = nullptr; ///< The kernel that runs this one's body among others, as its `number`.
  int number = 0;
  void *handle = nullptr;
};

struct LaunchShape {
  unsigned grid[3] = {1, 1, 1};
  unsigned block[3] = {1, 1, 1};
  unsigned sharedBytes = 0;
};

/// Device memory that reductions reuse from launch to launch.
struct Workspace {
  static constexpr std::size_t partialBytes = std::size_t{4} << 20;
  static constexpr std::size_t resultBytes = 4096;
  void *partials;
  unsigned *arrivals; ///< Zero before and after each launch.
  void *result;       ///< Pinned host memory that kernels can write, and the host can read after wait().
};

/// Iterations [begin, end) of each parallel loop of a nest, counted from 0, outermost first.
struct Box {
  static constexpr int maxRank = 8;
  int rank = 0;
  Index begin[maxRank] = {};
  Index end[maxRank] = {};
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
  void zero(void *to, std::size_t bytes);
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

  /// On a device: takes a small launch, to start it later with others. False if the caller is to start it
  /// now.
  bool hold(Kernel &kernel, const MapBody &body, const Grid &grid);

  // Place::Cpu
  int threads() const;
  using Task = void (*)(void *context, const Box &part, int partNumber);
  /// Splits `box` into at most threads() parts, the same way on every run, and runs `task` on each at once.
  /// Part numbers rise with the iterations of the loop that was split.
  void parallel(const Box &box, Task task, void *context);

  // Place::Gpu
  void launch(Kernel &kernel, const LaunchShape &shape, void **arguments);
  /// How many blocks of this size the whole GPU holds at once.
  int residentBlocks(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes = 0);
  const Workspace &workspace();
  void wait();

private:
  struct State;
  State &state();
  const State &state() const;
  Place place_ = Place::Original;
  alignas(16) unsigned char storage_[256]; ///< Holds the State, so that an execution allocates nothing.
};

} // namespace f90cuda::inline v2
