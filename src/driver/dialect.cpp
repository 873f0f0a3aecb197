#include "driver/dialect.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iomanip>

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
  return source.language.starts_with("f77") || isOneOf(extension, {".f", ".for", ".ftn"}) ||
         (extension == ".fpp" && source.language.empty());
}

int lineLength(const Flags &flags, bool fixedForm, int gfortranVersion) {
  // The length "none" reads as 0, which means the same.
  if (const Flag *flag = last(flags, {fixedForm ? "-ffixed-line-length-*" : "-ffree-line-length-*"}))
    return static_cast<int>(std::strtol(&flag->name[flag->name.rfind('-') + 1], nullptr, 10));
  if (fixedForm) return 72;
  const std::string standard = strictStandard(flags).value_or("-std=f2023");
  return gfortranVersion >= 14 && isOneOf(standard, {"-std=f202*"}) ? 10000 : 132;
}

bool inlinesMatmul(const Flags &flags) {
  const Flag *level = last(flags, {"-O*"});
  return isEnabled(flags, "frontend-optimize", level && !isOneOf(level->name, {"-O0", "-Og"})) &&
         !last(flags, {"-finline-matmul-limit=*"});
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

bool offloadsNothing(const Flags &given) {
  const Flag *targets = last(given, {"-foffload=*"});
  return targets && targets->name == "-foffload=disable";
}

bool needsPreprocessing(const Flags &flags, const Input &source) {
  if (isEnabled(flags, "preprocessed")) return false;
  if (const Flag *flag = last(flags, {"-cpp", "-cpp=*", "-nocpp"})) return flag->name != "-nocpp";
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
  options.directives = {.openMP = isEnabled(flags, "openmp"), .openACC = isEnabled(flags, "openacc")};
  options.reallocates = isEnabled(flags, "realloc-lhs", strictStandard(flags) != "-std=f95");
  options.inlinesMatmul = options.reallocates && inlinesMatmul(flags);
  options.backslashEscapes = isEnabled(flags, "backslash");
  options.allSaved = !isEnabled(flags, "automatic", true) || last(flags, {"-fmax-stack-var-size=0"});
  return options;
}

std::string ownFolder(const Flags &flags, const Input &source) {
  std::filesystem::path path = source.path;
  if (isEnabled(flags, "preprocessed")) {
    std::ifstream file(path);
    const auto nextMarker = [&] {
      std::string hash, line, name;
      return file >> hash >> line >> std::quoted(name) && hash == "#" && line == "1" ? name : "";
    };
    if (const std::string original = nextMarker(); !original.empty()) {
      const std::string workingFolder = nextMarker();
      path = std::filesystem::path(workingFolder.ends_with("//") ? workingFolder : "") / original;
    }
  }
  return path.has_parent_path() ? path.parent_path().string() : ".";
}

std::vector<std::string> valuesOf(const Flags &flags, std::initializer_list<std::string_view> names) {
  std::vector<std::string> values;
  for (const Flag &flag : flags)
    if (flag.value && isOneOf(flag.name, names)) values.push_back(*flag.value);
  return values;
}

std::vector<std::string> includeFolders(const Flags &flags, const Input &source) {
  return Arguments{ownFolder(flags, source)} + valuesOf(flags, {"-I", "-J", "-fintrinsic-modules-path"});
}

std::vector<std::string> moduleFolders(const Flags &flags, const Input &source) {
  return Arguments{ownFolder(flags, source)} + valuesOf(flags, {"-I"}) + valuesOf(flags, {"-J"});
}

std::string moduleFolder(const Flags &flags) {
  const Flag *flag = last(flags, {"-J"});
  return flag ? *flag->value : ".";
}

} // namespace f90cuda::driver
