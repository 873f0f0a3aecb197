// One call of BLAS or LAPACK, read by its signature.
#pragma once

#include "kernels/magnitudes.h"
#include "numerics/matrix_signature.h"
#include "numerics/served_routine.h"

namespace f90cuda::runtime::numerics {

/// A routine of the user's library.
struct HostRoutine {
  MatrixSignature signature;
  void (*address)();
  int integerBytes = 0; ///< Zero if it is called in a way that is not understood.
  bool callsReplacements = false;
  HostSpeed speed;
  /// The first array of its last call on a device. A solver that iterates passes the same matrix again.
  mutable struct {
    Elements elements;
    std::uint64_t version = 0;
    int exponent = 0;
  } lastSearched{};

  ReturnRegisters call(const Words &words) const;
};

class MatrixCall final : public Job {
public:
  MatrixCall(const HostRoutine &routine, const Words &words);

  /// False if an argument is one that a library should refuse. It may then touch anything.
  bool isValid() const { return isValid_; }
  const ReturnRegisters &result() const { return result_; }

  Estimate estimate() const override;
  bool lacksLibrary() const override;
  double setUpSeconds() const override;
  bool staysInRange(Execution &execution) const override;
  bool runOnGpu(Execution &execution) override;
  void runOnSim() override;

  // These are for cublas.cpp and cusolver.cpp.
  struct Array {
    std::size_t place; ///< Among the words.
    Index rows;
    Index columns;
    Index stride; ///< Between columns. A vector has one row.
    std::string_view extents;
  };
  const MatrixSignature &signature() const { return routine_.signature; }
  const Words &words() const { return words_; }
  Index size(char letter) const;
  /// As cuBLAS numbers it.
  int option(char letter) const;
  const Array &array(int number) const { return shapes_[number]; }
  void *onDevice(int number) const { return pointerTo(words_[shapes_[number].place] + arrays[number].shift); }
  Index integerAt(std::size_t place) const;

private:
  void readOption(char letter, std::size_t place);
  void readSize(char letter, std::size_t place);
  void readScalar(char letter, std::size_t place);
  void readArray(const MatrixArgument &argument, std::size_t place);
  /// Those that the routine uses.
  Elements elementsOf(int number) const;
  Elements::Band bandOf(std::string_view extents) const;

  static constexpr std::string_view sizeLetters = "mnklh";
  static constexpr std::string_view optionLetters = "tTusd";
  const HostRoutine &routine_;
  const Words &words_;
  Index sizes_[sizeLetters.size()] = {-1, 0, 0, 0, 0};
  int options_[optionLetters.size()] = {};
  Array shapes_[mostArrays];
  int alphaExponent_ = 0;
  bool betaIsZero_ = false;
  bool isValid_ = true;
  ReturnRegisters result_{};
};

bool runWithCublas(const MatrixCall &call, Execution &execution, ReturnRegisters &result);
bool runWithCusolver(const MatrixCall &call, Execution &execution);

} // namespace f90cuda::runtime::numerics
