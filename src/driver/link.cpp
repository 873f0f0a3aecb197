#include "driver/link.h"

#include "driver/assembly.h"
#include "driver/link_survey.h"
#include "driver/lto.h"
#include "driver/tool_flags.h"
#include "f90cuda/abi/markers.h"
#include "f90cuda/abi/symbols.h"

#include <iostream>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// Objects that tell the runtime what the link has seen, to come after it.
Arguments finishingObjects(const LinkSurvey &survey, const Toolchain &tools) {
  Arguments objects;
  std::map<std::string, int> markers;
  for (const std::string &marker : survey.sealedMarkers()) markers[marker] = static_cast<int>(Marker::Sealed);
  if (!markers.empty()) defineBytes(tools, markers, objects.emplace_back(tools.scratch() / "sealed.o"));

  Arguments calls;
  if (survey.hasForeignCode()) calls.push_back(runtimeSymbol("foreign_code"));
  if (!survey.mayHaveExitHandlers()) calls.push_back(runtimeSymbol("no_exit_handlers"));
  if (survey.mayReplaceRoutine()) calls.push_back(runtimeSymbol("routine_replaced"));
  // A main program that was not translated must still heed F90CUDA_TARGET and F90CUDA_PROFILE.
  if (!survey.hasTranslatedMain()) calls.push_back(runtimeSymbol("start"));
  if (!calls.empty()) callAtStart(tools, calls, objects.emplace_back(tools.scratch() / "start.o"));
  return objects;
}

/// Loading the shared C++ library takes longer than a small program runs. But other libraries may be in C++,
/// and a process should not have two copies in use.
Arguments privateCxxLibrary(const LinkSurvey &survey, const Toolchain &tools) {
  if (survey.hasUnknownLibrary() || !sanitizerFlags().empty() ||
      !run(tools.quiet("gfortran: queries", {tools.gfortran(), "-print-file-name=libstdc++.a"}))
           .output.starts_with('/'))
    return {};
  // CMake copies libraries from this command to other links, but not in this spelling.
  return {"-Wl,--library=:libstdc++.a,--exclude-libs=libstdc++.a"};
}

Arguments staticRuntime(const LinkSurvey &survey, const Toolchain &tools) {
  // Asked for by name, as files further on may be the first to need them.
  return Arguments{"-Wl,--undefined=" + runtimeSymbol("start") + ",--undefined=" + runtimeSymbol("load") +
                       ",--undefined=__wrap_free",
                   Toolchain::privateFile("libf90cuda_runtime.a")} +
         privateCxxLibrary(survey, tools) +
         Arguments{"-Wl,--push-state,--as-needed", "-lstdc++", "-ldl", "-lpthread", "-Wl,--pop-state"};
}

/// Under -mcmodel=large, gigabytes of the program's zeros may come before the runtime's, whose code cannot
/// reach so far. gold has no INSERT.
Arguments runtimeDataFirst(const CommandLine &line, const Toolchain &tools) {
  if (!line.has("-mcmodel=large") || line.has("-fuse-ld=gold")) return {};
  const fs::path script = tools.scratch() / "near.ld";
  support::writeFile(script, "SECTIONS { .bss.f90cuda : { *libf90cuda_runtime.a:*(.bss .bss.*) "
                             "*libstdc++.a:*(.bss .bss.*) } } INSERT BEFORE .bss;\n");
  return {"-Xlinker", "--script=" + script.string()};
}

/// A program holds the runtime, so that it stands alone, and lends it to the libraries that it loads.
Arguments lendingFlags() {
  const fs::path list = Toolchain::privateFile("exports.list");
  // A linker with a system root of its own does not follow a library's path to the shared runtime.
  return {"-Xlinker", "--dynamic-list=" + list.string(), "-Xlinker",
          "-rpath-link=" + list.parent_path().string()};
}

Arguments sharedRuntime() {
  const fs::path library = Toolchain::privateFile("libf90cuda.so");
  return {"-Wl,--push-state,-Bdynamic,--no-as-needed",
          library,
          "-Wl,--pop-state",
          "-Xlinker",
          "-rpath",
          "-Xlinker",
          library.parent_path()};
}

/// The static libgfortran refers to these weakly, and calls them all if the runtime has pulled in any.
Arguments staticThreadFunctions() {
  std::string flag = "-Wl";
  for (const char *name :
       {"cond_broadcast", "cond_destroy",  "cond_init",     "cond_wait",     "create",      "getspecific",
        "join",           "key_create",    "key_delete",    "mutex_destroy", "mutex_init",  "mutex_lock",
        "mutex_trylock",  "mutex_unlock",  "once",          "self",          "setspecific", "rwlock_destroy",
        "rwlock_init",    "rwlock_rdlock", "rwlock_wrlock", "rwlock_unlock"})
    flag += std::string(",--undefined=pthread_") + name;
  return {flag};
}

/// The inputs, with objects that were compiled with -flto taken apart. Nothing if there are none.
std::optional<std::vector<Input>> inputsForLto(const CommandLine &line, const std::vector<Input> &inputs,
                                               const LinkSurvey &survey, const Toolchain &tools) {
  // lld does not read GCC's intermediate code.
  if (line.has("-fno-use-linker-plugin") || line.has("-fuse-ld=lld") ||
      (line.has("-fno-lto") && !wantsLto(line.flags)))
    return std::nullopt;
  if (!survey.hasLtoHalves() && !wantsLto(line.flags)) return std::nullopt;
  std::vector<Input> result;
  bool changed = false;
  for (const Input &input : inputs) {
    const std::optional<std::string> path = fileOf(input, line.flags);
    const Arguments halves = path ? unpackHalves(tools, *path) : Arguments{};
    if (halves.empty()) result.push_back(input);
    for (const std::string &half : halves) result.push_back({InputKind::LinkerFile, half});
    changed |= !halves.empty();
  }
  return changed ? std::optional(result) : std::nullopt;
}

Arguments commandFor(const CommandLine &line, const std::vector<Input> &inputs, const Toolchain &tools) {
  Arguments command = Arguments{tools.gfortran()} + wordsOf(line.flags) + sanitizerFlags();
  for (const Input &input : inputs) command = std::move(command) + input.words();
  return line.output ? std::move(command) + Arguments{"-o", *line.output} : command;
}

} // namespace

Arguments heapWrapping() { return {"--wrap=malloc", "--wrap=calloc", "--wrap=realloc", "--wrap=free"}; }

int link(const CommandLine &line, const std::vector<Input> &inputs, const Toolchain &tools, Report &report) {
  const Arguments command = commandFor(line, inputs, tools);
  // The runtime has no use in a partial link, or in a program of another word size, which has no regions.
  if (line.has("-r") || line.has("-m32") || line.has("-mx32"))
    return run(tools.loud("gfortran: link", command)).status;
  Arguments ending;
  for (const std::string &option : heapWrapping()) ending.push_back("-Wl," + option);

  // The runtime keeps addresses in a library until the program ends, so the library must stay loaded. None of
  // its routines is sealed, as a program may put one of its own in its place.
  if (line.has("-shared"))
    return run(tools.loud("gfortran: link",
                          command + ending + sharedRuntime() + Arguments{"-Wl,-z,nodelete"}))
        .status;

  const LinkSurvey survey(line, inputs);
  const Arguments sharing =
      line.has("-static") || line.has("-static-pie") ? staticThreadFunctions() : lendingFlags();
  if (survey.canFinishLoops()) ending = ending + finishWaitingLoops(line, inputs, tools, report);
  ending = ending + staticRuntime(survey, tools) + runtimeDataFirst(line, tools) + sharing +
           finishingObjects(survey, tools);
  const std::optional<std::vector<Input>> halves = inputsForLto(line, inputs, survey, tools);
  if (!halves) return run(tools.loud("gfortran: link", command + ending)).status;
  const Completion optimised = run(tools.quiet("gfortran: link", commandFor(line, *halves, tools) + ending));
  // If the fault is the program's, the plain link reports it, with the names of the user's files.
  const int status = optimised.status == 0 ? 0 : run(tools.loud("gfortran: link", command + ending)).status;
  if (status != 0) return status;
  if (optimised.status != 0) std::cerr << "f90cuda: warning: linked without -flto, because that failed:\n";
  std::cout << optimised.output << std::flush;
  std::cerr << optimised.errors;
  return 0;
}

} // namespace f90cuda::driver
