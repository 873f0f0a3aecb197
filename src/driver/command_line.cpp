#include "driver/command_line.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace f90cuda::driver {
namespace {

/// Options whose value is the next word, or else the rest of this one.
constexpr std::string_view joinedOrSeparate[] = {
    "-o",  "-x",  "-I",  "-J",       "-D",       "-U",       "-L",      "-l",        "-B",
    "-MF", "-MT", "-MQ", "-include", "-imacros", "-isystem", "-iquote", "-idirafter"};

bool takesNextWord(std::string_view word) {
  return isOneOf(word, {"-A",
                        "-T",
                        "-e",
                        "-u",
                        "-z",
                        "-Xlinker",
                        "-Xassembler",
                        "-Xpreprocessor",
                        "-iprefix",
                        "-iwithprefix",
                        "-iwithprefixbefore",
                        "-isysroot",
                        "-imultilib",
                        "-imultiarch",
                        "-aux-info",
                        "-dumpbase",
                        "-dumpbase-ext",
                        "-dumpdir",
                        "-wrapper",
                        "-specs",
                        "--param",
                        "--sysroot",
                        "-fintrinsic-modules-path"});
}

/// Options after which gfortran makes neither an object file nor a program.
bool stopsEarly(std::string_view word) {
  return isOneOf(word,
                 {"-E", "-S", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help=*", "--target-help",
                  "-dumpversion", "-dumpfullversion", "-dumpmachine", "-dumpspecs", "-print-*", "--print-*"});
}

/// GCC's long spellings of the options that the driver looks at.
Arguments withShortSpellings(const Arguments &words) {
  static constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"--output", "-o"},
      {"--compile", "-c"},
      {"--language", "-x"},
      {"--include-directory", "-I"},
      {"--library-directory", "-L"},
      {"--define-macro", "-D"},
      {"--undefine-macro", "-U"},
      {"--preprocess", "-E"},
      {"--assemble", "-S"},
      {"--shared", "-shared"},
      {"--verbose", "-v"},
      {"--pedantic", "-pedantic"},
      {"--pedantic-errors", "-pedantic-errors"},
      {"--std", "-std="}};
  Arguments result;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    const bool isValue = i > 0 && takesNextWord(words[i - 1]);
    for (const auto &[longName, shortName] : spellings) {
      if (isValue || !word.starts_with(longName)) continue;
      const std::string rest = word.substr(longName.size());
      if (rest.starts_with('='))
        word = std::string(shortName) + rest.substr(1);
      else if (rest.empty())
        word = std::string(shortName) + (shortName.ends_with('=') && i + 1 < words.size() ? words[++i] : "");
    }
    result.push_back(word);
  }
  return result;
}

InputKind kindOf(const std::string &path, const std::string &language) {
  const std::string extension = std::filesystem::path(path).extension();
  const bool fortran =
      language.empty() ? isOneOf(extension, {".f", ".for", ".ftn", ".fpp", ".f90", ".f95", ".f03", ".f08",
                                             ".F", ".FOR", ".FTN", ".FPP", ".F90", ".F95", ".F03", ".F08"})
                       : isOneOf(language, {"f77", "f77-cpp-input", "f95", "f95-cpp-input"});
  // A pipe can be read only once.
  std::error_code ignored;
  if (path == "-" || (fortran && std::filesystem::is_other(path, ignored))) return InputKind::OtherSource;
  if (fortran) return InputKind::Fortran;
  const bool source = !language.empty() || isOneOf(extension, {".c", ".i", ".ii", ".cc", ".cp", ".cxx",
                                                               ".cpp", ".CPP", ".c++", ".C", ".s", ".S"});
  return source ? InputKind::OtherSource : InputKind::LinkerFile;
}

bool takeOwnOption(const std::string &word, CommandLine &line) {
  const std::size_t equals = word.find('=');
  const std::string name = word.substr(0, equals);
  const std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
  if (name == "--explain") {
    if (word != name && value != "json" && value != "text" && value != "obstacles")
      throw std::runtime_error("unknown format in '" + word +
                               "': use --explain or --explain=json, or --explain=obstacles");
    line.explain = value == "json"        ? Explain::Json
                   : value == "obstacles" ? Explain::Obstacles
                                          : Explain::Text;
  } else if (name == "--emit") {
    if (value.empty()) throw std::runtime_error("--emit needs a folder, as in --emit=generated");
    line.emitFolder = value;
  } else if (name == "--emit-passes") {
    if (value.empty()) throw std::runtime_error("--emit-passes needs a folder, as in --emit-passes=passes");
    line.passFolder = value;
  } else if (word == "--time-passes") {
    line.timePasses = true;
  } else if (name == "--gpu-arch") {
    if (value.empty()) throw std::runtime_error("--gpu-arch needs a list, as in --gpu-arch=80,90");
    line.gpuArchitectures += "," + value;
  } else if (word == "--no-gpu") {
    line.gpu = false;
  } else if (word == "--strict-fp") {
    line.strictFp = true;
  } else {
    return false;
  }
  return true;
}

/// Reads the flag at `next`, and moves past it. Nothing if its value is missing.
std::optional<Flag> takeFlag(const Arguments &words, std::size_t &next) {
  const std::string &word = words[next++];
  if (takesValue(word)) {
    if (next == words.size()) return std::nullopt;
    return Flag{word, words[next++]};
  }
  for (const std::string_view name : joinedOrSeparate)
    if (word.starts_with(name)) return Flag{std::string(name), word.substr(name.size())};
  if (word.starts_with("-fintrinsic-modules-path="))
    return Flag{"-fintrinsic-modules-path", word.substr(word.find('=') + 1)};
  return Flag{word};
}

Action chooseAction(const CommandLine &line, bool compileOnly) {
  if (line.has("--help") && !line.has("-v")) return Action::Help;
  if (line.has("--help") || std::ranges::any_of(line.flags, stopsEarly, &Flag::name)) return Action::Forward;
  const auto count = [&](InputKind kind) { return std::ranges::count(line.inputs, kind, &Input::kind); };
  const auto sources = count(InputKind::Fortran) + count(InputKind::OtherSource);
  if (compileOnly)
    return count(InputKind::Fortran) == 0 || (line.output && sources > 1) ? Action::Forward : Action::Compile;
  const bool hasLibrary =
      std::ranges::any_of(line.inputs, [](const Input &input) { return input.path.starts_with("-l"); });
  return sources > 0 || count(InputKind::LinkerFile) > 0 || hasLibrary ? Action::Link : Action::Forward;
}

} // namespace

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern;
  });
}

bool takesValue(std::string_view word) {
  return takesNextWord(word) || std::ranges::count(joinedOrSeparate, word) > 0;
}

Arguments wordsOf(const Flags &flags) {
  Arguments words;
  for (const Flag &flag : flags) words = std::move(words) + flag.words();
  return words;
}

Arguments Input::words() const {
  if (kind == InputKind::LinkerOption && path.starts_with("-Xlinker="))
    return {"-Xlinker", path.substr(path.find('=') + 1)};
  return language.empty() ? Arguments{path} : Arguments{"-x", language, path};
}

bool CommandLine::has(std::string_view flag) const {
  return std::ranges::count(flags, flag, &Flag::name) > 0;
}

Arguments expandResponseFiles(const Arguments &arguments) {
  llvm::SmallVector<const char *> words;
  for (const std::string &argument : arguments) words.push_back(argument.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = context.expandResponseFiles(words))
    throw std::runtime_error(llvm::toString(std::move(error)));
  return {words.begin(), words.end()};
}

CommandLine parseCommandLine(const Arguments &arguments) {
  const Arguments words = withShortSpellings(expandResponseFiles(arguments));
  CommandLine line;
  std::string language;
  bool compileOnly = false;
  bool incomplete = false;
  for (std::size_t next = 0; next < words.size();) {
    const std::size_t first = next;
    const std::string &word = words[first];
    if (takeOwnOption(word, line)) {
      ++next;
      continue;
    }
    if (word == "-" || !word.starts_with('-')) {
      line.inputs.push_back({kindOf(word, language), word, language});
      ++next;
    } else if (const std::optional<Flag> flag = takeFlag(words, next); !flag) {
      incomplete = true;
    } else if (flag->name == "-c") {
      compileOnly = true;
    } else if (flag->name == "-o") {
      line.output = flag->value;
    } else if (flag->name == "-x") {
      language = flag->value == "none" ? "" : *flag->value;
    } else if (flag->name == "-Xlinker") {
      line.inputs.push_back({InputKind::LinkerOption, "-Xlinker=" + *flag->value});
    } else if (isOneOf(flag->name, {"-l", "-Wl,*"})) {
      line.inputs.push_back({InputKind::LinkerOption, flag->name + flag->value.value_or("")});
    } else {
      line.flags.push_back(*flag);
    }
    line.forwarded.insert(line.forwarded.end(), words.begin() + first, words.begin() + next);
  }
  line.action = incomplete ? Action::Forward : chooseAction(line, compileOnly);
  return line;
}

} // namespace f90cuda::driver
