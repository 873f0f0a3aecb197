// CUDA's libraries, each loaded on first use so that programs start without it. They share the runtime's
// context and default stream, and are for the controlling thread, during an execution on the GPU.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace f90cuda {

class CudaLibrary {
public:
  /// `versions` are those of the file's name, newest first. `creator` makes its handle, if it has one.
  constexpr CudaLibrary(const char *name, std::array<int, 2> versions, const char *creator,
                        double loadSeconds)
      : name_(name), versions_(versions), creator_(creator), loadSeconds_(loadSeconds) {}

  /// Null if the library is not usable.
  void *find(const std::string &symbol);
  void *handle();
  /// Its status, or -1 if it is not found. The arguments must have the very types of the parameters.
  template <class... Arguments> int call(const char *symbol, Arguments... arguments) {
    auto *function = reinterpret_cast<int (*)(Arguments...)>(find(symbol));
    return function ? function(arguments...) : -1;
  }

  // These two load nothing.
  bool isMissing() const { return wasTried_ && !library_; }
  double secondsToLoad() const { return wasTried_ ? 0 : loadSeconds_; }

private:
  void load();

  const char *name_;
  std::array<int, 2> versions_;
  const char *creator_;
  double loadSeconds_;
  bool wasTried_ = false;
  void *library_ = nullptr;
  void *handle_ = nullptr;
};

extern CudaLibrary cublas;
extern CudaLibrary cusolver;
extern CudaLibrary cufft;

} // namespace f90cuda
