// A launcher's test that each iteration stores the elements of a work array before it reads them. Generated
// code runs the subscripts alone, on arrays that only record what is done to them.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda {

/// An array of which only the subscripts matter.
template <int Rank> class BoundsTest {
public:
  /// The lower and upper bound of each dimension.
  explicit BoundsTest(const Index (&bounds)[2 * Rank]) { __builtin_memcpy(bounds_, bounds, sizeof bounds); }

  template <class... Subscripts> Index &operator()(Subscripts... subscripts) {
    offsetOf({Index(subscripts)...});
    return ignored_;
  }
  bool holds() const { return holds_; }

protected:
  /// Zero if it is outside the bounds.
  Index offsetOf(const Index (&subscripts)[Rank]) {
    Index offset = 0;
    for (int dimension = Rank - 1; dimension >= 0; --dimension) {
      const Index step = subscripts[dimension] - bounds_[2 * dimension];
      holds_ &= step >= 0 && step < extent(dimension);
      offset = holds_ ? offset * extent(dimension) + step : 0;
    }
    return offset;
  }
  Index extent(int dimension) const { return bounds_[2 * dimension + 1] - bounds_[2 * dimension] + 1; }

  bool holds_ = true;
  Index ignored_ = 0;

private:
  Index bounds_[2 * Rank];
};

/// For each element, the number of the latest iteration that stored it.
template <int Rank> class Stamps : public BoundsTest<Rank> {
public:
  struct Element {
    Index &stamp;
    Stamps &array;
    Element &operator=(Index) {
      stamp = array.iteration_;
      return *this;
    }
    operator Index() const {
      array.holds_ &= stamp == array.iteration_;
      return 0;
    }
  };

  Stamps(const Index (&bounds)[2 * Rank], const Index &iteration)
      : BoundsTest<Rank>(bounds), iteration_(iteration) {
    for (int dimension = 0; dimension < Rank; ++dimension)
      size_ *= this->extent(dimension) > 0 ? this->extent(dimension) : 1;
    stamps_ = static_cast<Index *>(__builtin_calloc(size_, sizeof(Index)));
    this->holds_ = stamps_ != nullptr;
  }
  ~Stamps() { __builtin_free(stamps_); }
  Stamps(const Stamps &) = delete;
  Stamps &operator=(const Stamps &) = delete;

  template <class... Subscripts> Element operator()(Subscripts... subscripts) {
    const Index offset = this->offsetOf({Index(subscripts)...});
    return {this->holds_ ? stamps_[offset] : this->ignored_, *this};
  }
  /// Whether it holds, and the last iteration has stored all that any other did.
  bool endsAsLast() const {
    for (Index offset = 0; this->holds_ && offset < size_; ++offset)
      if (stamps_[offset] != 0 && stamps_[offset] != iteration_) return false;
    return this->holds_;
  }

private:
  const Index &iteration_;
  Index size_ = 1;
  Index *stamps_;
};

/// What one inspection has found for its latest inputs.
class Inspections {
public:
  /// False if it has failed for these inputs. Under `auto`, one that is not cheap waits until they come
  /// again.
  template <int Count> bool mayPass(const Index (&inputs)[Count], bool isCheap) {
    return mayPass(inputs, Count, isCheap);
  }
  /// These two are about the inputs of the latest `mayPass`.
  bool hasPassed() const;
  bool record(bool passes);

private:
  bool mayPass(const Index *inputs, int count, bool isCheap);
  struct Findings *findings_ = nullptr;
};

} // namespace f90cuda
