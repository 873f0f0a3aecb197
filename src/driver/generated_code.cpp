#include "driver/generated_code.h"

#include "driver/assembly.h"
#include "driver/cuda.h"
#include "driver/link.h"
#include "driver/object_file.h"
#include "driver/tool_flags.h"

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

void require(const Completion &completion, const std::string &failure) {
  if (completion.status != 0) throw InternalFailure(failure, completion.errors + completion.output);
}

} // namespace

std::string compileGeneratedCode(const CommandLine &line, const Toolchain &tools, const Input &source,
                                 const translate::Request &request, const translate::Reply &reply) {
  const translate::GeneratedFiles names(request);
  const fs::path folder = request.outputFolder;
  // nvcc hands paths to a shell, so it must see only plain, relative ones.
  const auto inFolder = [&](Arguments arguments) {
    return Command{std::move(arguments), folder, true, true, true};
  };
  fs::create_directory_symlink(Toolchain::privateFile("include"), folder / "include");
  fs::create_directory(folder / "host-modules");

  std::optional<Process> nvcc;
  if (reply.hasRegions && request.cuda)
    nvcc.emplace(inFolder(cudaCommand(line, tools) +
                          Arguments{"-Iinclude", "-fatbin", "./" + names.cuda, "-o", "image.fatbin"}));
  Process cxx(inFolder(Arguments{Toolchain::cxx()} + cxxFlags(line) +
                       Arguments{"-ffile-prefix-map=" + fs::canonical(folder).string() + "=.", "-Iinclude",
                                 "-c", "./" + names.cpp, "-o", "kernels.o"}));
  Process gfortran(tools.quiet(
      Arguments{tools.gfortran()} + hostFlags(line, source, request.frontend.fixedForm, false) +
      Arguments{"-J", folder / "host-modules", "-c", folder / names.host, "-o", folder / "host.o"}));

  require(gfortran.wait(), "gfortran could not compile the generated Fortran");
  require(cxx.wait(), "g++ could not compile the generated C++");
  Arguments parts{"host.o", "kernels.o"};
  if (nvcc) {
    require(nvcc->wait(), "nvcc could not compile the generated CUDA");
    embedFile(tools, folder / "image.fatbin", "f90cuda_image_" + reply.unit, folder / "image.o");
    parts.emplace_back("image.o");
  }
  // Wrapped here, the object reports its heap blocks whichever compiler links it.
  require(run(inFolder(Arguments{Toolchain::linker(), "-r", "-o", "joined.o"} + heapWrapping() + parts)),
          "ld could not join the generated objects");
  std::string object = support::readFile(folder / "joined.o");
  // gfortran makes the runtime's flags common symbols, of which a shared library would get its own.
  makeCommonsExternal(object, runtimePrefix);
  return object;
}

} // namespace f90cuda::driver
