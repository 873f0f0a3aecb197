// A call of BLAS by cuBLAS, whose routines take a handle and then Fortran's arguments, in the same order.
#include "kernels/cuda_library.h"
#include "numerics/matrix_call.h"
#include "support/messages.h"

#include <cmath>
#include <cstring>

namespace f90cuda::runtime::numerics {
namespace {

using Role = MatrixArgument::Role;

struct alignas(16) Number {
  double parts[2] = {};
};

bool callCublas(std::string name, const Words &words, Execution &execution) {
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  void *function = cublas.find("cublas" + name + "_v2");
  if (!function) return false;
  const int status = callWith<int>(function, words);
  // The others may come after some of its kernels have changed an array.
  constexpr int refusals[] = {1, 3, 7, 8, 15};
  if (status != 0 && std::ranges::count(refusals, status) == 0) {
    execution.wait(); // for the driver's own message, if it has one
    fatal("cublas%s failed with status %d", name.c_str(), status);
  }
  if (status != 0) execution.decline("cuBLAS refuses it");
  return status == 0;
}

/// Libraries differ on which element is the largest if one is a NaN, so the user's own must say.
bool hasOnlyNumbers(const MatrixSignature &signature, Words words, Execution &execution) {
  const std::string prefix = signature.type == 'c'   ? "sc"
                             : signature.type == 'z' ? "dz"
                                                     : std::string{signature.type};
  double wide = 0;
  float narrow = 0;
  words[4] = signature.isDouble() ? addressOf(&wide) : addressOf(&narrow);
  if (!callCublas(prefix + "asum", words, execution)) return false;
  if (std::isfinite(wide) && std::isfinite(narrow)) return true;
  execution.decline("the vector has a NaN or an infinity");
  return false;
}

} // namespace

bool runWithCublas(const MatrixCall &call, Execution &execution, ReturnRegisters &result) {
  const MatrixSignature &signature = call.signature();
  Words words{addressOf(cublas.handle())};
  std::size_t count = 1;
  Number scalars[2];
  Number *scalar = scalars;
  int array = 0;
  for (const MatrixArgument &argument : signature.arguments) {
    const std::uintptr_t given = call.words()[count - 1];
    const char letter = argument.letters[0];
    if (argument.role == Role::Option) {
      words[count++] = call.option(letter);
    } else if (argument.role == Role::Size) {
      words[count++] = call.size(letter);
    } else if (argument.role == Role::Scalar) {
      std::memcpy(scalar, pointerTo(given),
                  letter == 'a' || letter == 'b' ? signature.elementBytes() : signature.realBytes());
      words[count++] = addressOf(scalar++);
    } else {
      words[count++] = addressOf(call.onDevice(array));
      if (argument.hasStride()) words[count++] = call.array(array).stride;
      ++array;
    }
  }
  // This one takes a third matrix for its result.
  if (signature.stem == "trmm") std::copy_n(&words[count - 2], 2, &words[count]);
  if (signature.result == 0) return callCublas(signature.name, words, execution);

  Number value;
  words[count] = addressOf(&value);
  if (signature.result == 'i' && !hasOnlyNumbers(signature, words, execution)) return false;
  if (!callCublas(signature.name, words, execution)) return false;
  execution.wait();
  std::memcpy(&result.word, &value, sizeof result.word);
  std::memcpy(result.reals, &value, sizeof result.reals);
  return true;
}

} // namespace f90cuda::runtime::numerics
