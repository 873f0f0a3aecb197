#include "driver/dialect.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace f90cuda::driver {
namespace {

/// The last flag that matches; null if there is none.
const Flag *last(const Flags &flags, std::initializer_list<std::string_view> patterns) {
  const auto found = std::find_if(flags.rbegin(), flags.rend(),
                                  [&](const Flag &flag) { return isOneOf(flag.name, patterns); });
  return found == flags.rend() ? nullptr : &*found;
}

std::string extensionOf(const Input &source) { return std::filesystem::path(source.path).extension(); }

bool isFixedForm(const Flags &flags, const Input &source) {
  if (const Flag *form = last(flags, {"-ffixed-form", "-ffree-form"})) return form->name == "-ffixed-form";
  std::string extension = extensionOf(source);
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return source.language.starts_with("f77") || isOneOf(extension, {".f", ".for", ".ftn", ".fpp"});
}

int lineLength(const Flags &flags, bool fixedForm, int gfortranVersion) {
  // The length "none" reads as 0, which means the same.
  if (const Flag *flag = last(flags, {fixedForm ? "-ffixed-line-length-*" : "-ffree-line-length-*"}))
    return static_cast<int>(std::strtol(&flag->name[flag->name.rfind('-') + 1], nullptr, 10));
  if (fixedForm) return 72;
  return gfortranVersion >= 14 ? 10000 : 132;
}

/// These add checks, counters or outputs to the code, or change what an operation does.
bool changesExecution(std::string_view flag) {
  if (isOneOf(flag, {"-fcheck=array-temps", "-fcheck=no-all", "-ffpe-trap=", "-ffpe-trap=none"}))
    return false;
  return isOneOf(flag, {"-fcheck=*", "-fbounds-check", "-ffpe-trap=*", "-fsanitize=*", "-ftrapv", "-fwrapv",
                        "-fno-strict-overflow", "-frounding-math", "-fsignaling-nans", "-fno-sign-zero",
                        "-fno-realloc-lhs", "-finit-*", "-mfpmath=387*", "-mfpmath=both", "-mfpmath=sse+387",
                        "-mfpmath=sse,387"}) ||
         isOneOf(flag, {"--coverage", "-coverage", "-fprofile-arcs", "-ftest-coverage", "-fprofile-generate*",
                        "-fprofile-use*", "-fauto-profile*", "-fbranch-probabilities", "-save-temps*",
                        "--save-temps*", "-fdump-*", "-fstack-usage", "-fcallgraph-info*"});
}

/// These change how source is read, what types are, how data is laid out, or how procedures are called.
bool changesInterfaces(std::string_view flag) {
  return isOneOf(flag, {"-fdec*", "-fd-lines-as-code", "-fno-pad-source", "-fmodule-private", "-fopenacc",
                        "-fcoarray=lib", "-funsigned"}) ||
         isOneOf(flag, {"-freal-4-real-*", "-freal-8-real-*", "-finteger-4-integer-8", "-fshort-enums",
                        "-fpack-derived", "-fpack-struct*", "-fno-align-commons"}) ||
         isOneOf(flag, {"-ff2c", "-fno-underscoring", "-fsecond-underscore", "-fleading-underscore", "-m16",
                        "-m32", "-mx32", "-mabi=ms", "-mlong-double-64", "-mlong-double-128"});
}

std::string opposite(const std::string &flag) {
  return flag.starts_with("-fno-") ? "-f" + flag.substr(5) : "-fno-" + flag.substr(2);
}

} // namespace

bool isEnabled(const Flags &flags, const std::string &name, bool byDefault) {
  const Flag *flag = last(flags, {"-f" + name, "-fno-" + name});
  return flag ? flag->name == "-f" + name : byDefault;
}

std::optional<std::string> strictStandard(const Flags &flags) {
  const Flag *standard = last(flags, {"-std=*"});
  return standard && standard->name.starts_with("-std=f") ? std::optional(standard->name) : std::nullopt;
}

bool needsPreprocessing(const Flags &flags, const Input &source) {
  if (isEnabled(flags, "preprocessed")) return false;
  if (const Flag *flag = last(flags, {"-cpp", "-nocpp"})) return flag->name == "-cpp";
  if (!source.language.empty()) return source.language.ends_with("-cpp-input");
  return isOneOf(extensionOf(source), {".F*", ".fpp"});
}

frontend::Options dialectOf(const Flags &flags, const Input &source, int gfortranVersion) {
  frontend::Options options;
  options.fixedForm = isFixedForm(flags, source);
  options.lineLength = lineLength(flags, options.fixedForm, gfortranVersion);
  for (const int kind : {16, 10, 8})
    if (isEnabled(flags, "default-real-" + std::to_string(kind))) options.defaultRealKind = kind;
  if (options.defaultRealKind != 4 && !isEnabled(flags, "default-double-8")) options.doublePrecisionKind = 16;
  if (isEnabled(flags, "default-integer-8")) options.defaultIntegerKind = 8;
  // Either flag turns lines that start with "!$ " into code.
  options.openMP = isEnabled(flags, "openmp") || isEnabled(flags, "openmp-simd");
  options.backslashEscapes = isEnabled(flags, "backslash");
  options.allSaved = !isEnabled(flags, "automatic", true) || last(flags, {"-fmax-stack-var-size=0"});
  return options;
}

std::vector<std::string> searchFolders(const Flags &flags, const Input &source) {
  const std::string own = std::filesystem::path(source.path).parent_path();
  std::vector<std::string> folders{own.empty() ? "." : own};
  for (const std::string_view name : {"-I", "-J", "-fintrinsic-modules-path"})
    for (const Flag &flag : flags)
      if (flag.name == name) folders.push_back(*flag.value);
  return folders;
}

std::string moduleFolder(const Flags &flags) {
  const Flag *flag = last(flags, {"-J"});
  return flag ? *flag->value : ".";
}

std::optional<Obstacle> findObstacle(const Flags &flags) {
  std::optional<Obstacle> found;
  for (const Flag &flag : flags) {
    const bool interfaces = changesInterfaces(flag.name);
    if (!interfaces && !changesExecution(flag.name)) continue;
    if (last(flags, {flag.name, opposite(flag.name)})->name != flag.name) continue;
    if (interfaces) return Obstacle{flag.name, false};
    if (!found) found = Obstacle{flag.name, true};
  }
  return found;
}

} // namespace f90cuda::driver
