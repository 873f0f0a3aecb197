#include "driver/sealed.h"

#include "driver/command_line.h"

#include <algorithm>
#include <map>

namespace f90cuda::driver {
namespace {

bool isMathFunction(std::string_view name) {
  return isOneOf(name,
                 {"acos",  "acosh", "asin",  "asinh",  "atan",  "atan2", "atanh", "cbrt",   "ceil",
                  "cos",   "cosh",  "erf",   "erfc",   "exp",   "exp2",  "expm1", "fabs",   "floor",
                  "fma",   "fmax",  "fmin",  "fmod",   "frexp", "hypot", "ldexp", "log",    "log10",
                  "log1p", "log2",  "lrint", "lround", "modf",  "pow",   "rint",  "round",  "scalbn",
                  "sin",   "sinh",  "sqrt",  "sincos", "tan",   "tanh",  "trunc", "tgamma", "copysign"});
}

/// Library functions that keep no address and call nothing back.
bool isHarmless(std::string_view name) {
  if (isOneOf(name, {"gettimeofday",
                     "clock_gettime",
                     "clock_getres",
                     "getrusage",
                     "times",
                     "time",
                     "clock",
                     "difftime",
                     "sysconf",
                     "getpid",
                     "memcpy",
                     "memmove",
                     "memset",
                     "memcmp",
                     "strlen",
                     "__stack_chk_fail",
                     "_GLOBAL_OFFSET_TABLE_",
                     "__powidf2",
                     "__powisf2",
                     "_gfortran_cpu_time_4",
                     "_gfortran_cpu_time_8",
                     "_gfortran_system_clock_4",
                     "_gfortran_system_clock_8"}))
    return true;
  const bool hasPrecisionSuffix = name.ends_with('f') || name.ends_with('l');
  return isMathFunction(name) || (hasPrecisionSuffix && isMathFunction(name.substr(0, name.size() - 1)));
}

constexpr std::uint64_t addressBytes = 8;

} // namespace

std::set<std::string> findSealedRoutines(const std::vector<LinkerInput> &inputs) {
  std::multimap<std::string, const ObjectSummary *> definitions;
  std::set<const ObjectSummary *> sealed;
  const bool anyUnseen = !std::ranges::all_of(inputs, &LinkerInput::has_value);
  bool afterUnseen = false;
  for (const LinkerInput &input : inputs) {
    afterUnseen |= !input;
    if (!input) continue;
    for (const ObjectSummary &object : *input) {
      for (const std::string &name : object.functions) definitions.emplace(name, &object);
      for (const std::string &name : object.data) definitions.emplace(name, &object);
      // The linker passes over a member of an archive if an earlier library has its symbols.
      const bool mayBeReplaced =
          (object.inArchive && afterUnseen) || (!object.weakFunctions.empty() && anyUnseen);
      if (!mayBeReplaced && !object.sharesStorage && object.writableBytes < addressBytes)
        sealed.insert(&object);
    }
  }

  const auto isSealed = [&](const std::string &name) {
    const auto [first, last] = definitions.equal_range(name);
    if (first == last) return isHarmless(name);
    return std::all_of(first, last, [&](const auto &definition) {
      return sealed.contains(definition.second) && definition.second->functions.contains(name);
    });
  };
  // Start from trust and withdraw it, so that objects that call only each other stay sealed.
  const auto reachesOut = [&](const ObjectSummary *object) {
    return !std::ranges::all_of(object->undefined, isSealed);
  };
  while (std::erase_if(sealed, reachesOut) > 0) {
  }

  std::set<std::string> routines;
  for (const ObjectSummary *object : sealed)
    std::ranges::copy_if(object->functions, std::inserter(routines, routines.end()), isSealed);
  return routines;
}

} // namespace f90cuda::driver
