// LU and Cholesky factorisations and solves by cuSOLVER.
//
// A copy of the matrix is factorised, and is kept only if it is clearly regular. So the user's library
// decides every INFO but zero, with the matrix as it was, and the triangle that Cholesky's method ignores is
// untouched.
#include "kernels/cuda_library.h"
#include "numerics/line_steps.h"
#include "numerics/matrix_call.h"
#include "support/messages.h"

#include <cmath>
#include <complex>
#include <limits>

namespace f90cuda::runtime::numerics {
namespace {

template <class Real> class Solver {
public:
  Solver(const MatrixCall &call, Execution &execution)
      : call_(call), execution_(execution), stem_(call.signature().stem), isLu_(stem_.starts_with("ge")),
        width_(call.signature().isComplex() ? 2 : 1), rows_(call.size('m')), columns_(call.size('n')) {}

  bool run() {
    info_ = execution_.scratch(sizeof(int));
    if (!info_ || !cusolver.handle()) return false;
    if (stem_.ends_with("trs")) return solve(call_.onDevice(0), call_.array(0).stride, call_.onDevice(1));
    if (!factorise()) return false;
    if (stem_.ends_with("sv") && !solve(factors_, rows_, pivots_)) return false;
    LineStep keep = matrixStep(LineStep::Unpack);
    if (!isLu_) keep.part = call_.option('u') == 0 ? LineStep::Lower : LineStep::Upper;
    launch<Real>(execution_, keep);
    // As four-byte reals, which a copy leaves as they are.
    if (isLu_)
      launch<float>(execution_, lineStep(LineStep::Unpack, call_.onDevice(1), pivots_, order(), 1, 1));
    return true;
  }

private:
  Index order() const { return call_.size('P'); }
  void *scratch(Index elements) { return execution_.scratch(elements * width_ * sizeof(Real)); }

  /// The status.
  template <class... Arguments> int invoke(const char *stem, Arguments... arguments) const {
    const char type = static_cast<char>(call_.signature().type - 'a' + 'A');
    void *function = cusolver.find(std::string("cusolverDn") + type + stem);
    // NOLINTNEXTLINE(google-readability-casting): they are integers and pointers.
    return function ? callWith<int>(function, {addressOf(cusolver.handle()), (std::uintptr_t)arguments...})
                    : -1;
  }

  LineStep matrixStep(LineStep::Action action) const {
    LineStep step = lineStep(action, call_.onDevice(0), factors_, rows_, 1, width_);
    step.lines.add(columns_, call_.array(0).stride);
    return step;
  }

  bool factorise() {
    if (rows_ * columns_ > LineStep::mostItems) return false;
    factors_ = scratch(rows_ * columns_);
    pivots_ = execution_.scratch(order() * sizeof(int));
    // The routines differ only in their first argument, and in the pivots.
    const Index first = isLu_ ? rows_ : call_.option('u');
    int length = 0;
    if (!factors_ || !pivots_ ||
        invoke(isLu_ ? "getrf_bufferSize" : "potrf_bufferSize", first, columns_, factors_, rows_, &length) !=
            0)
      return false;
    void *work = length < 0 ? nullptr : scratch(length + 1);
    if (!work) return false;
    launch<Real>(execution_, matrixStep(LineStep::Pack));
    const int status = isLu_ ? invoke("getrf", first, columns_, factors_, rows_, work, pivots_, info_)
                             : invoke("potrf", first, columns_, factors_, rows_, work, length, info_);
    if (status != 0) return false;
    if (isClearlyRegular()) return true;
    execution_.decline("the matrix is singular, or nearly so");
    return false;
  }

  /// Where rounding could decide whether a pivot is zero, it is not.
  bool isClearlyRegular() {
    void *gathered = scratch(order());
    if (!gathered) return false;
    launch<Real>(execution_, lineStep(LineStep::Pack, factors_, gathered, order(), rows_ + 1, width_));
    std::vector<Real> diagonal(order() * width_);
    int info = 0;
    execution_.read(&info, info_, sizeof info);
    execution_.read(diagonal.data(), gathered, diagonal.size() * sizeof(Real));
    double least = std::numeric_limits<double>::infinity();
    double most = 0;
    for (std::size_t i = 0; i < diagonal.size(); i += width_) {
      // hypot would tie the shared runtime to glibc 2.35.
      const double magnitude = std::abs(std::complex<double>(diagonal[i], width_ == 2 ? diagonal[i + 1] : 0));
      const double pivot = isLu_ ? magnitude : magnitude * magnitude;
      if (!std::isfinite(pivot)) return false;
      least = std::min(least, pivot);
      most = std::max(most, pivot);
    }
    return info == 0 && least > most * static_cast<double>(order()) * std::numeric_limits<Real>::epsilon();
  }

  bool solve(void *factors, Index stride, void *pivots) {
    const int right = isLu_ ? 2 : 1;
    void *sides = call_.onDevice(right);
    const Index sidesStride = call_.array(right).stride;
    const Index count = call_.size('k');
    const int status = isLu_ ? invoke("getrs", call_.option('t'), columns_, count, factors, stride, pivots,
                                      sides, sidesStride, info_)
                             : invoke("potrs", call_.option('u'), columns_, count, factors, stride, sides,
                                      sidesStride, info_);
    if (status > 0) fatal("cuSOLVER failed in %s with status %d", call_.signature().name.c_str(), status);
    return status == 0;
  }

  const MatrixCall &call_;
  Execution &execution_;
  std::string_view stem_;
  bool isLu_;
  int width_;
  Index rows_;
  Index columns_;
  void *factors_ = nullptr;
  void *pivots_ = nullptr;
  void *info_ = nullptr;
};

} // namespace

bool runWithCusolver(const MatrixCall &call, Execution &execution) {
  return call.signature().isDouble() ? Solver<double>(call, execution).run()
                                     : Solver<float>(call, execution).run();
}

} // namespace f90cuda::runtime::numerics
