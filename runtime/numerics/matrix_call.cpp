#include "numerics/matrix_call.h"

#include "kernels/cuda_library.h"

#include <climits>
#include <cstring>

namespace f90cuda::runtime::numerics {
namespace {

using Role = MatrixArgument::Role;

/// Two short strings are searched faster by a loop than by a call.
std::size_t placeIn(std::string_view letters, char letter) {
  std::size_t place = 0;
  while (place < letters.size() && letters[place] != letter) ++place;
  return place;
}

/// The options of an update stand where a transposition does.
char generalOption(char letter) { return letter == 'y' || letter == 'e' ? 't' : letter; }

/// The values that an option may have, in the order of cuBLAS's numbers.
std::string_view valuesOf(char letter, bool isComplex) {
  switch (letter) {
  case 'u': return "LU";
  case 's': return "LR";
  case 'd': return "NU";
  case 'e': return "NNC";
  case 'y': return isComplex ? "NT" : "NTC";
  default: return "NTC";
  }
}

/// By its bits, so that no flag is raised.
bool isZero(std::uintptr_t address, std::size_t realBytes, int parts) {
  for (int part = 0; part < parts; ++part, address += realBytes) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, pointerTo(address), realBytes);
    if (bits << (65 - 8 * realBytes) != 0) return false;
  }
  return true;
}

} // namespace

ReturnRegisters HostRoutine::call(const Words &words) const {
  struct Reals {
    double first;
    double second;
  };
  if (signature.result == 0 || signature.result == 'i') return {callWith<std::uintptr_t>(address, words)};
  const auto [first, second] = callWith<Reals>(address, words);
  return {0, {first, second}};
}

MatrixCall::MatrixCall(const HostRoutine &routine, const Words &words) : routine_(routine), words_(words) {
  isValid_ = routine.integerBytes != 0;
  suitsDevice = !routine.callsReplacements;
  solves = signature().solves();
  std::size_t place = 0;
  for (const MatrixArgument &argument : signature().arguments) {
    if (!isValid_) return;
    switch (argument.role) {
    case Role::Option: readOption(argument.letters[0], place); break;
    case Role::Size: readSize(argument.letters[0], place); break;
    case Role::Scalar: readScalar(argument.letters[0], place); break;
    case Role::Info:
      addArray("info", spanAt(pointerTo(words[place]), routine.integerBytes), false, true).hostOnly = true;
      break;
    default: readArray(argument, place);
    }
    place += argument.hasStride() ? 2 : 1;
  }
  // cuSOLVER's pivots have four bytes. A routine with one vector ignores it if its increment is negative.
  suitsDevice &=
      (!signature().isLapack() || routine.integerBytes == 4) && (arrayCount > 1 || array(0).stride > 0);
}

Index MatrixCall::integerAt(std::size_t place) const {
  return routine_.integerBytes == 4 ? *argumentAt<std::int32_t>(words_[place])
                                    : *argumentAt<std::int64_t>(words_[place]);
}

Index MatrixCall::size(char letter) const {
  switch (letter) {
  case 'm': return sizes_[0] < 0 ? size('n') : sizes_[0];
  case 'w': return size('l') + size('h') + 1;
  case 'o': return size(option('s') == 0 ? 'm' : 'n');
  case 'p': return size('n') * (size('n') + 1) / 2;
  case 'P': return std::min(size('m'), size('n'));
  default: return sizes_[placeIn(sizeLetters, letter)];
  }
}

int MatrixCall::option(char letter) const { return options_[placeIn(optionLetters, generalOption(letter))]; }

void MatrixCall::readOption(char letter, std::size_t place) {
  constexpr char lowerCaseBit = 'a' - 'A';
  const std::string_view values = valuesOf(letter, signature().isComplex());
  const std::size_t number =
      placeIn(values, static_cast<char>(*argumentAt<char>(words_[place]) & ~lowerCaseBit));
  isValid_ = number < values.size();
  options_[placeIn(optionLetters, generalOption(letter))] =
      signature().isComplex() ? static_cast<int>(number) : number != 0;
}

void MatrixCall::readSize(char letter, std::size_t place) {
  const Index value = integerAt(place);
  // To the routines on vectors alone, a negative length means none, and is commonplace.
  const bool isOnVectors = place == 0 && letter == 'n' && !signature().isLapack();
  isValid_ = (value >= 0 || isOnVectors) && value <= INT_MAX;
  suitsDevice &= value > 0 || letter == 'l' || letter == 'h';
  sizes_[placeIn(sizeLetters, letter)] = std::max<Index>(value, 0);
}

void MatrixCall::readScalar(char letter, std::size_t place) {
  const bool isComplex = signature().isComplex() && (letter == 'a' || letter == 'b');
  const int parts = isComplex ? 2 : 1;
  const bool zero = isZero(words_[place], signature().realBytes(), parts);
  if (letter == 'a' || letter == 'A') {
    // The arrays need not exist then, and libraries differ on whether a NaN in them survives.
    suitsDevice &= !zero;
    alphaExponent_ = signature().isDouble() ? exponentAbove(argumentAt<double>(words_[place]), parts)
                                            : exponentAbove(argumentAt<float>(words_[place]), parts);
  }
  if (letter == 'b' || letter == 'B') betaIsZero_ = zero;
}

void MatrixCall::readArray(const MatrixArgument &argument, std::size_t place) {
  const std::string_view extents =
      argument.condition != 0 && option(argument.condition) != 0 ? argument.otherwise : argument.letters;
  const bool isMatrix = extents.size() == 2;
  const Array &shape = shapes_[arrayCount] = {place, isMatrix ? size(extents[0]) : 1, size(extents.back()),
                                              argument.hasStride() ? integerAt(place + 1) : 1, extents};
  const std::size_t elementBytes = argument.isPivots() ? routine_.integerBytes : signature().elementBytes();
  constexpr Index mostElements = Index{1} << 48;
  isValid_ = shape.stride >= (isMatrix ? shape.rows : -INT_MAX) && shape.stride <= INT_MAX;
  const Index step = isValid_ ? std::abs(shape.stride) : 0;
  const Index elements = shape.rows == 0 || shape.columns == 0 ? 0 : (shape.columns - 1) * step + shape.rows;
  isValid_ &= elements < mostElements;
  // cuBLAS moves a complex number as one word, which Fortran does not align.
  suitsDevice &= step != 0 && words_[place] % elementBytes == 0;

  const bool isDense = step == shape.rows || shape.columns == 1;
  const bool isStored = argument.role == Role::Stored || (argument.role == Role::Scaled && betaIsZero_);
  const void *first = pointerTo(words_[place]);
  Footprint &footprint =
      addArray(argument.isPivots() ? "pivots"
               : isMatrix          ? "matrix"
                                   : "vector",
               spanAt(first, elements * elementBytes), !isStored || !isDense, argument.role != Role::Read);
  // Blocks and rows of one matrix do not overlap, though their hulls do.
  footprint.slice = spanAt(first, shape.rows * elementBytes);
  footprint.period = step * elementBytes;
}

Estimate MatrixCall::estimate() const {
  constexpr double forComplex = 4;
  Estimate estimate{.usesDoubles = signature().isDouble(), .host = routine_.speed};
  for (const auto &[tenths, letters] : signature().tenthsOfOperations) {
    double term = tenths * (signature().isComplex() ? forComplex : 1) / 10;
    for (const char letter : letters) term *= static_cast<double>(size(letter));
    estimate.operations += term;
  }
  for (int number = 0; number < arrayCount && !arrays[number].hostOnly; ++number)
    estimate.bytes +=
        static_cast<double>(array(number).rows * array(number).columns * signature().elementBytes());
  estimate.gpuBytes = 2 * estimate.bytes;
  estimate.launches = 1 + static_cast<int>(signature().launchesForEachRow * static_cast<double>(size('o')));
  // The host waits for a result.
  if (signature().result != 0 || signature().isLapack()) estimate.launches += Estimate::waiting;
  if (!signature().factors.empty()) {
    estimate.launches += 2 + Estimate::waiting;
    estimate.gpuBytes += estimate.bytes;
  }
  if (!signature().isDouble()) estimate.host.operations *= 2;
  return estimate;
}

bool MatrixCall::lacksLibrary() const { return (signature().isLapack() ? cusolver : cublas).isMissing(); }

double MatrixCall::setUpSeconds() const {
  return (signature().isLapack() ? cusolver : cublas).secondsToLoad();
}

Elements::Band MatrixCall::bandOf(std::string_view extents) const {
  const bool hasTriangle = signature().hasTriangle();
  const bool isLower = hasTriangle && option('u') == 0;
  if (extents == "wn") {
    const Index above = isLower ? 0 : size('h');
    return {-1, above, above + size('m') - 1};
  }
  if (!hasTriangle || (extents != "nn" && extents != "oo")) return {};
  const Index order = size(extents[0]);
  return isLower ? Elements::Band{1, 0, order} : Elements::Band{1, -order, 0};
}

Elements MatrixCall::elementsOf(int number) const {
  const Array &shape = array(number);
  return {onDevice(number),
          signature().isComplex() ? 2 : 1,
          {{shape.rows, 1}, {shape.columns, std::abs(shape.stride)}},
          bandOf(shape.extents)};
}

bool MatrixCall::staysInRange(Execution &execution) const {
  const std::string_view factors = signature().factors;
  if (factors.empty()) return true;
  const Elements first = elementsOf(0);
  const Elements second = factors.back() == '0' ? Elements{} : elementsOf(factors.back() - '0');
  auto &last = routine_.lastSearched;
  const std::uint64_t version = arrays[0].writes.empty() ? execution.version(arrays[0]) : 0;
  const bool isKnown = version != 0 && version == last.version && first == last.elements;
  const auto search = signature().isDouble() ? exponentsAbove<double> : exponentsAbove<float>;
  const auto [ofFirst, ofSecond] = search(execution, isKnown ? Elements{} : first, second);
  if (!isKnown) last = {first, version, ofFirst};

  // LAPACK solves with two triangles, one after the other.
  const int ofTerms = exponentAbove(std::ranges::max(sizes_)) * (signature().isLapack() ? 2 : 1);
  int exponent = ofTerms + alphaExponent_;
  for (const char factor : factors) exponent += factor == '0' ? last.exponent : ofSecond;
  return exponent < (signature().isDouble() ? negligibleExponent<double> : negligibleExponent<float>);
}

bool MatrixCall::runOnGpu(Execution &execution) {
  if (!signature().isLapack()) return runWithCublas(*this, execution, result_);
  if (!runWithCusolver(*this, execution)) return false;
  const Span info = arrays[arrayCount - 1].writes;
  std::memset(pointerTo(info.begin), 0, sizeOf(info));
  return true;
}

void MatrixCall::runOnSim() {
  Words shifted = words_;
  for (int number = 0; number < arrayCount && !arrays[number].hostOnly; ++number)
    shifted[array(number).place] = addressOf(onDevice(number));
  result_ = routine_.call(shifted);
}

} // namespace f90cuda::runtime::numerics
