#include "driver/link.h"

#include "driver/assembly.h"
#include "driver/lto.h"
#include "driver/redirections.h"
#include "driver/sealed.h"
#include "driver/tool_flags.h"
#include "f90cuda/notices.h"
#include "libraries/table.h"

#include <algorithm>
#include <iostream>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// The static archive that -lNAME means, if the -L folders settle that.
std::optional<std::string> findArchive(const CommandLine &line, const std::string &name) {
  std::error_code ignored;
  for (const Flag &flag : line.flags) {
    if (flag.name != "-L") continue;
    const std::string stem = fs::path(*flag.value) / ("lib" + name);
    if (fs::exists(stem + ".so", ignored)) break;
    if (fs::exists(stem + ".a", ignored)) return stem + ".a";
  }
  return std::nullopt;
}

std::vector<LinkerInput> lookInside(const CommandLine &line, const std::vector<Input> &inputs) {
  std::vector<LinkerInput> seen;
  for (const Input &input : inputs) {
    if (input.kind == InputKind::LinkerFile) {
      seen.push_back(summarizeObjects(input.path));
    } else if (input.path.starts_with("-l")) {
      const std::optional<std::string> archive = findArchive(line, input.path.substr(2));
      seen.push_back(archive ? summarizeObjects(*archive) : std::nullopt);
    } else if (!isOneOf(input.path,
                        {"-Wl,-rpath*", "-Wl,-z,*", "-Wl,-O*", "-Wl,--as-needed", "-Wl,--start-group"})) {
      seen.emplace_back(); // It may name a library.
    }
  }
  return seen;
}

/// All that the objects have in one of their lists of symbols.
std::set<std::string> collect(const std::vector<LinkerInput> &seen,
                              std::set<std::string> ObjectSummary::*list) {
  std::set<std::string> symbols;
  for (const LinkerInput &input : seen)
    if (input)
      for (const ObjectSummary &object : *input) symbols.insert((object.*list).begin(), (object.*list).end());
  return symbols;
}

/// A nonblocking receive that a foreign object file refers to. An archive's members may never be linked.
std::optional<std::string> findUnseenReceive(const std::vector<LinkerInput> &seen) {
  const auto isOurs = [](const std::string &symbol) { return symbol.starts_with("f90cuda1_"); };
  for (const LinkerInput &input : seen) {
    if (!input) continue;
    for (const ObjectSummary &object : *input) {
      if (object.inArchive || std::ranges::any_of(object.undefined, isOurs)) continue;
      for (const std::string &symbol : object.undefined)
        if (const auto *routine = libraries::findRoutine(symbol); routine && routine->receivesLater())
          return symbol;
    }
  }
  return std::nullopt;
}

/// Objects that complete a program, to come after the runtime.
Arguments finishingObjects(const std::vector<LinkerInput> &seen, const Redirections &redirections,
                           const Toolchain &tools) {
  Arguments objects;
  const std::set<std::string> wanted = collect(seen, &ObjectSummary::undefined);
  const std::set<std::string> defined = collect(seen, &ObjectSummary::data);
  std::map<std::string, int> markers;
  // A redirected name may be a sealed routine's, or that of one which it calls.
  for (const std::string &routine :
       redirections.empty() ? findSealedRoutines(seen) : std::set<std::string>{}) {
    const std::string marker = "f90cuda1_marker_" + routine;
    if (wanted.contains(marker) && !defined.contains(marker))
      markers[marker] = static_cast<int>(Marker::Sealed);
  }
  if (!markers.empty()) defineBytes(tools, markers, objects.emplace_back(tools.scratch() / "sealed.o"));

  if (const std::optional<std::string> receive = findUnseenReceive(seen)) {
    std::cerr << "f90cuda: note: no array will stay on a device, because code that f90cuda did not translate "
                 "calls '"
              << *receive << "'\n";
    callAtStart(tools, "f90cuda1_lend_all", objects.emplace_back(tools.scratch() / "lend.o"));
  }

  // A main program that was not translated must still heed F90CUDA_TARGET and F90CUDA_PROFILE.
  if (!wanted.contains("f90cuda1_start"))
    callAtStart(tools, "f90cuda1_start", objects.emplace_back(tools.scratch() / "start.o"));
  return objects;
}

Arguments staticRuntime() {
  // Asked for by name, as files further on may be the first to need them.
  return {"-Wl,--undefined=f90cuda1_start,--undefined=__wrap_free",
          Toolchain::privateFile("libf90cuda_runtime.a"),
          "-Wl,--push-state,--as-needed",
          "-lstdc++",
          "-ldl",
          "-lpthread",
          "-Wl,--pop-state"};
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
                                               const std::vector<LinkerInput> &seen, const Toolchain &tools) {
  // lld does not read GCC's intermediate code.
  if (line.has("-fno-use-linker-plugin") || line.has("-fuse-ld=lld") ||
      (line.has("-fno-lto") && !wantsLto(line.flags)))
    return std::nullopt;
  const bool anyHalves = std::ranges::any_of(seen, [](const LinkerInput &input) {
    return input && std::ranges::any_of(*input, &ObjectSummary::carriesHalves);
  });
  if (!anyHalves && !wantsLto(line.flags)) return std::nullopt;
  std::vector<Input> result;
  bool changed = false;
  for (const Input &input : inputs) {
    const std::optional<std::string> path = input.kind == InputKind::LinkerFile ? input.path
                                            : input.path.starts_with("-l")
                                                ? findArchive(line, input.path.substr(2))
                                                : std::nullopt;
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

int link(const CommandLine &line, const std::vector<Input> &inputs, const Toolchain &tools) {
  const Arguments command = commandFor(line, inputs, tools);
  // The runtime has no use in a partial link, or in a program of another word size, which has no regions.
  if (line.has("-r") || line.has("-m32") || line.has("-mx32")) return run(tools.loud(command)).status;
  Arguments ending;
  for (const std::string &option : heapWrapping()) ending.push_back("-Wl," + option);

  // The runtime keeps addresses in a library until the program ends, so the library must stay loaded. None of
  // its routines is sealed, as a program may put one of its own in its place.
  if (line.has("-shared"))
    return run(tools.loud(command + ending + sharedRuntime() + Arguments{"-Wl,-z,nodelete"})).status;

  const std::vector<LinkerInput> seen = lookInside(line, inputs);
  const Arguments sharing =
      line.has("-static") || line.has("-static-pie") ? staticThreadFunctions() : lendingFlags();
  ending =
      ending + staticRuntime() + sharing + finishingObjects(seen, findRedirections(line.forwarded), tools);
  const std::optional<std::vector<Input>> halves = inputsForLto(line, inputs, seen, tools);
  if (!halves) return run(tools.loud(command + ending)).status;
  const Completion optimised = run(tools.quiet(commandFor(line, *halves, tools) + ending));
  // If the fault is the program's, the plain link reports it, with the names of the user's files.
  const int status = optimised.status == 0 ? 0 : run(tools.loud(command + ending)).status;
  if (status != 0) return status;
  if (optimised.status != 0) std::cerr << "f90cuda: warning: linked without -flto, because that failed:\n";
  std::cout << optimised.output << std::flush;
  std::cerr << optimised.errors;
  return 0;
}

} // namespace f90cuda::driver
