#include "driver/link.h"

#include "driver/assembly.h"
#include "driver/sealed.h"
#include "f90cuda/notices.h"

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

/// An object with the marker of each sealed routine that a caller asks about, if there are any.
Arguments sealedMarkers(const CommandLine &line, const std::vector<Input> &inputs, const Toolchain &tools) {
  // A program may put a routine of its own in place of one in a shared library.
  if (line.has("-shared")) return {};
  const std::vector<LinkerInput> seen = lookInside(line, inputs);
  std::set<std::string> wanted;
  std::set<std::string> defined;
  for (const LinkerInput &input : seen) {
    if (!input) continue;
    for (const ObjectSummary &object : *input) {
      wanted.insert(object.undefined.begin(), object.undefined.end());
      defined.insert(object.data.begin(), object.data.end());
    }
  }
  std::map<std::string, int> markers;
  for (const std::string &routine : findSealedRoutines(seen)) {
    const std::string marker = "f90cuda1_marker_" + routine;
    if (wanted.contains(marker) && !defined.contains(marker))
      markers[marker] = static_cast<int>(Marker::Sealed);
  }
  if (markers.empty()) return {};
  const std::string object = tools.scratch() / "sealed.o";
  defineBytes(tools, markers, object);
  return {object};
}

Arguments runtimeLibraries() {
  // The wrappers are asked for by name, as a library further on may be the first to call malloc.
  return {"-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--undefined=__wrap_free",
          Toolchain::privateFile("libf90cuda_runtime.a"),
          "-Wl,--push-state,--as-needed",
          "-lstdc++",
          "-lgomp",
          "-ldl",
          "-lpthread",
          "-Wl,--pop-state"};
}

} // namespace

int link(const CommandLine &line, const std::vector<Input> &inputs, const Toolchain &tools) {
  Arguments command = Arguments{tools.gfortran()} + wordsOf(line.flags);
  for (const Input &input : inputs) command = std::move(command) + input.words();
  // The runtime has no use in a partial link, or in a program of another word size, which has no regions.
  if (!line.has("-r") && !line.has("-m32") && !line.has("-mx32"))
    command = std::move(command) + sealedMarkers(line, inputs, tools) + runtimeLibraries();
  if (line.output) command = std::move(command) + Arguments{"-o", *line.output};
  return run(tools.loud(command)).status;
}

} // namespace f90cuda::driver
