// The host program's arrays and scalars, as a launcher describes them to the runtime.
#pragma once

#include "f90cuda/abi/execution.h"
#include "f90cuda/abi/trust.h"
#include "f90cuda/device/workers.h"
#include "f90cuda/launch/interval.h"

namespace f90cuda {

enum class Use : std::uint8_t {
  Read,
  Write,
  Overwrite,
  ReadBack, ///< After an Overwrite, a load that gets no old value from among the overwritten elements.
};

/// The bounds and strides of an array, and the hull of what a region does to it.
class ArrayLayout : public Footprint {
public:
  static constexpr int maxRank = 15;

  int rank() const { return rank_; }
  int elementBytes() const { return elementBytes_; }
  std::uintptr_t first() const { return first_; }
  /// In bytes.
  Index stride(int dimension) const { return stride_[dimension]; }
  /// Whether there may be elements beyond the last upper bound.
  bool mayPassEnd() const { return trust_ >= Trust::Declared; }
  Index lower(int dimension) const { return lower_[dimension]; }
  Index upper(int dimension) const { return upper_[dimension]; }
  Index extent(int dimension) const;
  bool exists() const { return first_ != 0; }
  /// False if it cannot be subscripted as a kernel would, or the region surely leaves its bounds.
  bool usable() const { return usable_ && !(isForbidden_ && (touches != 0 || wasPeekedAt_)); }
  /// It is usable only if the region has no use for it.
  void forbidUse() { isForbidden_ = true; }
  /// Whether its first `dimensions` end with the element at the address `*last`, or have no elements.
  bool endsAt(int dimensions, const std::int64_t *last) const;

  Index bytes() const;
  /// Whether 32 bits hold the offset of every element that the region uses; see Array.
  bool hasNarrowOffsets() const;
  /// Gives a temporary its memory, in groups of `width` interleaved copies. False if there is none.
  bool allocate(Execution &execution, Index copies = 1, int width = 1);
  /// The same for a GPU's block, from `offset` on. Returns the bytes that it takes.
  Index placeInSharedMemory(Index offset, Index copies);
  /// Says that a callee sees it in another shape, and so may rightly run from one column into the next.
  void markReshaped() { reshaped_ = true; }
  /// Says that its last dimension steps from one pointer's target to the next. Those may overlap, and what
  /// lies between them may be anything.
  void markViews();

  /// Lets it overlap `stored` if the two are one array, with the same subscripts.
  void mayBe(const ArrayLayout &stored) {
    const std::size_t bytes = rank_ * sizeof(Index);
    if (first_ == stored.first_ && __builtin_memcmp(lower_, stored.lower_, bytes) == 0 &&
        __builtin_memcmp(stride_, stored.stride_, bytes) == 0)
      family = stored.family;
  }

protected:
  /// `words` hold the first element's address and each pair of bounds; then, unless it is contiguous, the
  /// address one step along each dimension.
  ArrayLayout(const char *label, int elementBytes, int rank, Trust trust, const std::int64_t *words,
              bool contiguous);

  /// `sure` says that the elements at both ends of the subscripts' ranges are really used.
  void touch(Use use, bool sure, const Interval *subscripts);
  /// Null if there is no such element.
  const void *addressOf(const Index *subscripts) const;
  /// Where element (0, 0, ...) is at the execution's place. Stores the strides, in elements.
  void *origin(Index *strides) const;
  Index spacing() const { return spacing_; }
  bool isShared() const { return isShared_; }

private:
  /// Returns the bytes of all the copies.
  Index interleave(Index copies, int width);
  void noteBeyond(Use use, const Interval *subscripts);
  std::uintptr_t first_;
  Index lower_[maxRank];
  Index upper_[maxRank];
  Index stride_[maxRank];
  Span declared_;
  Index spacing_ = 0;
  int elementBytes_;
  int rank_;
  Trust trust_;
  bool usable_ = true;
  bool reshaped_ = false;
  bool joinsViews_ = false;
  bool isShared_ = false;
  bool isForbidden_ = false;
  mutable bool wasPeekedAt_ = false;
};

template <class T, int Rank, int Step = 1, Index... Extents> class ArrayOperand : public ArrayLayout {
public:
  ArrayOperand(const char *label, Trust trust, const std::int64_t *words, bool contiguous = Step == 1)
      : ArrayLayout(label, sizeof(T), Rank, trust, words, contiguous) {}
  /// A temporary: `words` is 0, then its bounds.
  explicit ArrayOperand(const std::int64_t (&words)[2 * Rank + 1])
      : ArrayOperand("", Trust::True, words, true) {}

  void surely(Use use, const Interval (&subscripts)[Rank]) { touch(use, true, subscripts); }
  void perhaps(Use use, const Interval (&subscripts)[Rank]) { touch(use, false, subscripts); }
  std::int64_t hostAddress(const Index (&subscripts)[Rank]) const {
    return reinterpret_cast<std::int64_t>(addressOf(subscripts));
  }

  /// The element's value, or 0 if there is no such element.
  T peek(Execution &execution, const Index (&subscripts)[Rank]) const {
    const auto *element = static_cast<const T *>(addressOf(subscripts));
    if (element) execution.fetch(element, sizeof(T));
    return element ? *element : T{};
  }

  auto array() const {
    Array<T, Rank, Step, Index, Extents...> view;
    view.origin = static_cast<T *>(origin(view.stride));
    return view;
  }
  T *firstWritten() const { return reinterpret_cast<T *>(writes.begin + shift); }
  Index countWritten() const { return writes.empty() ? 0 : (writes.end - writes.begin) / sizeof(T); }
  WorkerArray<T, Rank, Step, Extents...> perWorker() const { return {array(), spacing(), isShared()}; }
};

/// A scalar that the launcher reads on entry and may store on exit. One that is not readable does not exist:
/// the original code may never follow its pointer.
class ScalarFootprint : public Footprint {
public:
  bool exists() const { return !reads.empty(); }

protected:
  ScalarFootprint(Execution &execution, const char *label, std::int64_t address, std::size_t bytes,
                  bool written);
  /// An unchanged value is not stored: the actual argument may be a constant, in read-only memory.
  void storeBytes(const void *value) const;

  const void *value_; ///< Zero, if it does not exist.
};

template <class T> class ScalarOperand : public ScalarFootprint {
public:
  ScalarOperand(Execution &execution, const char *label, std::int64_t address, bool written)
      : ScalarFootprint(execution, label, address, sizeof(T), written) {}

  /// A dangling pointer's target may be read too, though never used.
  [[gnu::no_sanitize_address]] T load() const { return *static_cast<const T *>(value_); }
  void store(T value) const { storeBytes(&value); }
};

/// Assigns to a CHARACTER variable.
void storeText(Index address, Index length, const char *text);

/// In place of a copy of so many elements from a temporary, if they are all of both. False if it is still to
/// do.
bool exchangeMemory(Execution &execution, const ArrayLayout &array, const ArrayLayout &temporary,
                    Index elements);

/// Tells the profile of the first array that is not usable, if there is one.
bool areUsable(Execution &execution, const ArrayLayout *const *arrays, int count);

template <int Count> bool areUsable(Execution &execution, const ArrayLayout *const (&arrays)[Count]) {
  return areUsable(execution, arrays, Count);
}

/// Lets the two overlap if they start at one address. The kernels must then read a copy, whose cost it adds.
bool takeAsOne(ArrayLayout &read, const ArrayLayout &stored, Work &work);
/// Once the data is in place. False if there is no memory.
bool readFromCopy(Execution &execution, ArrayLayout &read);

/// Gives each worker its copies of some temporaries. False if there is no memory.
bool allocateForWorkers(Execution &execution, ArrayLayout *const *first, int count, double iterations,
                        bool inLockstep, Workers &workers);

template <int Count>
bool allocateForWorkers(Execution &execution, ArrayLayout *const (&arrays)[Count], double iterations,
                        bool inLockstep, Workers &workers) {
  return allocateForWorkers(execution, arrays, Count, iterations, inLockstep, workers);
}

} // namespace f90cuda
