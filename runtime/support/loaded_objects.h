// What the dynamic loader knows of the program and its shared libraries.
#pragma once

#include "support/span.h"

#include <functional>
#include <link.h>
#include <span>
#include <string_view>
#include <vector>

namespace f90cuda::runtime {

class LoadedObject {
public:
  LoadedObject(const dl_phdr_info &info, bool isProgram);

  bool isProgram() const { return isProgram_; }
  const char *path() const { return path_; }
  std::string_view fileName() const;
  bool hasSegment(unsigned type) const;
  std::size_t threadLocalBytes() const;
  bool holds(const void *address) const;
  /// Whether it was linked with a library whose name starts like this.
  bool needs(std::string_view library) const;
  /// Whether it takes one of these symbols from another object. Weak references do not count.
  bool importsAny(std::span<const std::string_view> symbols) const;

private:
  /// The value of an entry of the dynamic section, or zero.
  Address entry(Elf64_Sxword tag) const;
  template <class T> const T *table(Elf64_Sxword tag) const;

  Address base_;
  std::span<const Elf64_Phdr> segments_;
  const Elf64_Dyn *dynamic_ = nullptr;
  const char *path_;
  bool isProgram_;
};

using LoadedObjects = std::span<const LoadedObject>;
/// Calls `inspect` while no other thread can unload any of them. It must load none. The program comes first.
void inspectLoadedObjects(const std::function<void(LoadedObjects)> &inspect);
/// Rises whenever a library is loaded or unloaded.
std::uint64_t loaderEvents();
/// Such a program's dlopen brings in a second C library, on which the CUDA driver crashes.
bool isStaticallyLinked();

} // namespace f90cuda::runtime
