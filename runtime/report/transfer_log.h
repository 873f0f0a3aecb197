// Which array each copy was of, and what asked for it.
#pragma once

#include "memory/footprint_checks.h"
#include "report/profile.h"
#include "support/stack_memo.h"
#include "targets/target.h"

#include <tuple>

namespace f90cuda::runtime {

/// Says why the copies are made for as long as it lives, unless an outer one does.
class Because {
public:
  explicit Because(Need need) : outer_(current) { current = outer_ == Need::Other ? need : outer_; }
  ~Because() { current = outer_; }
  Because(const Because &) = delete;
  Because &operator=(const Because &) = delete;

  static constinit inline thread_local Need current = Need::Other;

private:
  Need outer_;
};

/// Stands between the tracker and its device, so that copies cost nothing extra when no profile is wanted.
class TransferLog : public Target {
public:
  explicit TransferLog(Target &device) : device_(device) {}

  /// Until endRegion(), copies are put down to this region, and otherwise to the host code on the stack.
  void beginRegion(const RegionRecord &region, Footprints footprints = {});
  void endRegion() { region_ = nullptr; }

  /// The latest name for an address counts.
  void name(Span span, const char *array);
  void add(const std::string &array, Direction direction, std::size_t bytes);
  std::vector<Stack> stacks() const;
  std::vector<Transfer> transfers(CallChains &chains) const;

  void upload(void *to, const void *from, std::size_t bytes) override;
  void download(void *to, const void *from, std::size_t bytes) override;
  void uploadPieces(std::span<const Span> pieces, std::intptr_t shift, const char *packed) override;
  void downloadPieces(std::span<const Span> pieces, std::intptr_t shift, char *packed) override;

  std::size_t capacity() const override { return device_.capacity(); }
  void *allocate(std::size_t bytes) override { return device_.allocate(bytes); }
  void release(void *block, std::size_t bytes) override { device_.release(block, bytes); }
  void copy(void *to, const void *from, std::size_t bytes) override { device_.copy(to, from, bytes); }
  void zero(void *to, std::size_t bytes) override { device_.zero(to, bytes); }
  bool busy() const override { return device_.busy(); }
  void wait() override { device_.wait(); }
  void markUndefined(Span bytes) override { device_.markUndefined(bytes); }
  void bufferStandsFor(Span bytes) override { standsFor_ = bytes; }

private:
  struct Named {
    Address begin;
    std::string array;
  };

  /// Times a copy, apart from the kernels that it has to wait for.
  template <class Copy> void timed(Direction direction, const Copy &copy);
  std::string nameIn(Span span) const;

  Target &device_;
  const RegionRecord *region_ = nullptr;
  std::optional<Span> standsFor_;
  StackMemo stacks_;
  std::map<Address, Named> names_; ///< By their ends. They do not overlap.
  std::map<std::tuple<std::string, Direction, const RegionRecord *, Stack, Need>, Traffic> copies_;
};

} // namespace f90cuda::runtime
