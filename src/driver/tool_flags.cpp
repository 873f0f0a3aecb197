#include "driver/tool_flags.h"

#include "driver/dialect.h"
#include "support/files.h"

#include <algorithm>

namespace f90cuda::driver {
namespace {

bool concernsDependencies(std::string_view flag) { return isOneOf(flag, {"-M*", "-Wp,-M*"}); }

bool concernsPreprocessor(std::string_view flag) {
  return isOneOf(flag, {"-cpp", "-nocpp", "-D", "-U", "-A", "-C", "-CC", "-P", "-H", "-undef", "-Wp,*",
                        "-Xpreprocessor", "-include", "-imacros", "-iquote", "-isystem", "-idirafter",
                        "-fworking-directory"});
}

/// These print something, and once is enough.
bool reports(std::string_view flag) {
  return isOneOf(flag, {"-v", "-H", "-Q", "-fc-prototypes*", "-ftime-report*", "-fdump-*", "-save-temps*",
                        "--save-temps*"});
}

bool warns(std::string_view flag) {
  return isOneOf(flag, {"-W*", "-fimplicit-none"}) && !isOneOf(flag, {"-Wa,*", "-Wno-*"});
}

bool wantsDebugInformation(const Flags &flags) {
  bool wanted = false;
  for (const Flag &flag : flags)
    if (isOneOf(flag.name, {"-g", "-g0", "-g1", "-g2", "-g3", "-ggdb*", "-gdwarf*"}))
      wanted = !flag.name.ends_with('0');
  return wanted;
}

bool forbidsContraction(const CommandLine &line) {
  bool forbidden = false;
  for (const Flag &flag : line.flags)
    if (flag.name.starts_with("-ffp-contract=")) forbidden = flag.name == "-ffp-contract=off";
  return forbidden || line.strictFp;
}

/// Whether the user allows something that -Ofast implies, as do the flags `yes`, and that `no` take back.
bool allows(const CommandLine &line, std::initializer_list<std::string_view> yes,
            std::initializer_list<std::string_view> no) {
  // -Ofast yields to any flag of its parts, wherever that stands.
  bool allowed = false;
  for (const Flag &flag : line.flags)
    if (flag.name.starts_with("-O")) allowed = flag.name == "-Ofast";
  for (const Flag &flag : line.flags)
    if (isOneOf(flag.name, yes) || isOneOf(flag.name, no)) allowed = isOneOf(flag.name, yes);
  return allowed && !line.strictFp;
}

bool allowsUnsafeMath(const CommandLine &line) {
  return allows(line, {"-ffast-math", "-funsafe-math-optimizations"},
                {"-fno-fast-math", "-fno-unsafe-math-optimizations"});
}

bool allowsReciprocals(const CommandLine &line) {
  return allows(line, {"-ffast-math", "-funsafe-math-optimizations", "-freciprocal-math"},
                {"-fno-fast-math", "-fno-unsafe-math-optimizations", "-fno-reciprocal-math"});
}

/// The parts of -ffast-math that a kernel can have. It must still see NaN and infinity, to decline.
Arguments fastMathFlags(const CommandLine &line) {
  if (!allowsUnsafeMath(line)) return allowsReciprocals(line) ? Arguments{"-freciprocal-math"} : Arguments{};
  // g++ would not stop at Fortran's parentheses, on which a compensated sum depends.
  const bool reassociates = allows(line, {"-fno-protect-parens"}, {"-fprotect-parens"}) &&
                            isEnabled(line.flags, "associative-math", true);
  const bool signedZeros = isEnabled(line.flags, "signed-zeros");
  return {"-funsafe-math-optimizations",
          reassociates && !signedZeros ? "-fassociative-math" : "-fno-associative-math",
          allowsReciprocals(line) ? "-freciprocal-math" : "-fno-reciprocal-math",
          signedZeros ? "-fsigned-zeros" : "-fno-signed-zeros"};
}

template <class Predicate> Arguments select(const Flags &flags, Predicate keep) {
  Flags kept;
  for (const Flag &flag : flags)
    if (keep(flag.name)) kept.push_back(flag);
  return wordsOf(kept);
}

Arguments strictFlags(const CommandLine &line) {
  return line.strictFp ? Arguments{"-ffp-contract=off"} : Arguments{};
}

/// Keeps the code that is added from changing how well GCC optimises the user's.
Arguments compensatingFlags(const Flags &flags) {
  std::string level;
  for (const Flag &flag : flags)
    if (flag.name.starts_with("-O")) level = flag.name;
  if (!isOneOf(level, {"-O", "-O1", "-O2", "-O3", "-Ofast"})) return {};
  // No register keeps a real across a guard's calls. Unless each loop has its own allocation, GCC may then
  // leave a total in memory for the whole of the original loop.
  Arguments added{"-fira-region=all"};
  // A guard, its notices and a plain copy add about 100 to a routine's size as GCC counts it. Its limits, of
  // 15 and 30, rise by that and a little more, so that it still inlines a small routine.
  if (level == "-O2") added.emplace_back("--param=max-inline-insns-auto=120");
  if (isOneOf(level, {"-O3", "-Ofast"})) added.emplace_back("--param=max-inline-insns-auto=135");
  return added;
}

Arguments searchFlags(const CommandLine &line, const Input &source) {
  Arguments flags;
  for (const std::string &folder : moduleFolders(line.flags, source)) flags.push_back("-I" + folder);
  return flags;
}

} // namespace

Arguments originalFlags(const CommandLine &line) { return wordsOf(line.flags) + strictFlags(line); }

Arguments preprocessorFlags(const CommandLine &line) {
  const auto keep = [](std::string_view flag) {
    return !concernsDependencies(flag) && !reports(flag) && !isOneOf(flag, {"-P", "-fworking-directory"});
  };
  // -g3 would keep the #define lines.
  return select(line.flags, keep) + Arguments{"-w", "-g0"};
}

Arguments probeFlags(const CommandLine &line, const Input &source) {
  const auto keep = [](std::string_view flag) {
    return !concernsDependencies(flag) && !reports(flag) && !isOneOf(flag, {"-I", "-J", "-Werror*", "-w"}) &&
           !isOneOf(flag, {"-fdiagnostics-*", "-fno-diagnostics-*", "-fmax-errors=*", "--coverage",
                           "-coverage", "-ftest-coverage", "-fstack-usage"});
  };
  // -w may be what lets a long line pass.
  return searchFlags(line, source) + select(line.flags, keep) +
         Arguments{"-Wintrinsics-std", "-Wno-line-truncation"};
}

Arguments hostFlags(const CommandLine &line, const Input &source, bool fixedForm, bool diagnostics) {
  Arguments flags = searchFlags(line, source) + compensatingFlags(line.flags);
  const std::optional<std::string> standard = strictStandard(line.flags);
  flags = flags + select(line.flags, [&](std::string_view flag) {
            return !concernsDependencies(flag) && !concernsPreprocessor(flag) && !reports(flag) &&
                   (diagnostics || !warns(flag)) && !(standard && flag.starts_with("-std=")) &&
                   !isOneOf(flag, {"-I", "-J", "-pedantic*", "-Wpedantic", "-fmax-identifier-length=*",
                                   "-gsplit-dwarf", "-fwhole-program"});
          });
  if (standard == "-std=f95" && !isEnabled(line.flags, "realloc-lhs")) flags.emplace_back("-fno-realloc-lhs");
  // The host code's own lines may well draw warnings, which must not stop the build.
  if (diagnostics) std::erase_if(flags, [](const std::string &flag) { return flag.starts_with("-Werror"); });
  if (!diagnostics) flags.emplace_back("-w");
  // Line tables let the profile name lines. They change no code.
  const auto isDebugFlag = [](const Flag &flag) { return flag.name.starts_with("-g"); };
  if (std::ranges::none_of(line.flags, isDebugFlag)) flags.emplace_back("-g1");
  // The switches name a temporary folder, which would make each build differ.
  flags.emplace_back("-gno-record-gcc-switches");
  // With -fpreprocessed, gfortran takes the name for debug information from the first line marker.
  return flags + strictFlags(line) + Arguments{fixedForm ? "-ffixed-form" : "-ffree-form", "-fpreprocessed"};
}

Arguments sanitizerFlags() {
  const char *const sanitizers = SANITIZERS;
  if (!*sanitizers) return {};
  // An array's origin lies outside it, and that of an empty array lies near null.
  return {std::string("-fsanitize=") + sanitizers, "-fno-sanitize=pointer-overflow",
          "-fno-sanitize-recover=all"};
}

Arguments cxxFlags(const CommandLine &line) {
  Arguments flags{"-std=c++20",           "-O3",
                  "-fopenmp-simd",        "-fno-math-errno",
                  "-fno-trapping-math",   "-fno-exceptions",
                  "-fno-strict-aliasing", "-w"};
  flags = flags + select(line.flags, [](std::string_view flag) {
            return isOneOf(flag,
                           {"-m*", "-fpic", "-fPIC", "-fpie", "-fPIE", "-fno-pic", "-fno-PIC", "-fno-pie",
                            "-fno-PIE", "-fno-omit-frame-pointer", "-fcf-protection*", "-ffunction-sections",
                            "-fdata-sections", "-fdebug-prefix-map=*", "-ffile-prefix-map=*", "-gdwarf*"});
          });
  // Which iterations run in SIMD lanes decides their rounding, and must not depend on addresses.
  flags.emplace_back("--param=vect-max-peeling-for-alignment=0");
  // With these passes, g++ 12 to 14 miscompile SIMD reductions whose totals are updated in branches.
  flags = flags + Arguments{"-fno-code-hoisting", "-fno-tree-pre"};
  flags.emplace_back(wantsDebugInformation(line.flags) ? "-g" : "-g0");
  flags.emplace_back(forbidsContraction(line) ? "-ffp-contract=off" : "-ffp-contract=fast");
  return flags + fastMathFlags(line) + sanitizerFlags();
}

bool hasVectorMath(const Flags &effective) {
  constexpr std::string_view option = "-fpre-include=";
  for (const Flag &flag : effective)
    if (flag.name.starts_with(option) &&
        support::readFile(flag.name.substr(option.size())).find("(tanh)") != std::string::npos)
      return true;
  return false;
}

Arguments vectorMathFlags(bool isWanted) {
  return isWanted ? Arguments{"-DF90CUDA_LIBMVEC_2_35"} : Arguments{};
}

Arguments nvccFlags(const CommandLine &line) {
  Arguments flags{"-std=c++20", "-w"};
  if (wantsDebugInformation(line.flags)) flags.emplace_back("-lineinfo");
  if (forbidsContraction(line)) flags.emplace_back("-fmad=false");
  // These concern single precision, in which gfortran's SIMD code then uses approximations too.
  if (allowsUnsafeMath(line) && allowsReciprocals(line))
    flags = flags + Arguments{"-prec-div=false", "-prec-sqrt=false"};
  return flags;
}

} // namespace f90cuda::driver
