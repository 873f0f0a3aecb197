#include "driver/generated_code.h"

#include "driver/assembly.h"
#include "driver/cuda.h"
#include "driver/link.h"
#include "driver/object_file.h"
#include "driver/ptx.h"
#include "driver/tool_flags.h"

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

void require(const Completion &completion, const std::string &failure) {
  if (completion.status != 0) throw InternalFailure(failure, completion.errors + completion.output);
}

} // namespace

GeneratedCode::GeneratedCode(const CommandLine &line, const Toolchain &tools, const Input &source,
                             const translate::Request &request, const translate::Reply &reply)
    : tools_(tools), folder_(request.outputFolder), unit_(reply.unit) {
  const translate::GeneratedFiles names(request);
  fs::create_directory_symlink(Toolchain::privateFile("include"), folder_ / "include");
  fs::create_directory(folder_ / "host-modules");

  if (reply.hasRegions && request.cuda) {
    const CudaCommands commands = cudaCommands(line, tools);
    nvcc_.emplace(inFolder(commands.toPtx + Arguments{"-Iinclude", "./" + names.cuda, "-o", "image.ptx"}));
    toImage_ = commands.toImage + Arguments{"image.ptx", "-o", "image.fatbin"};
  }
  if (!fs::is_empty(folder_ / names.cpp))
    cxx_.emplace(inFolder(Arguments{Toolchain::cxx()} + cxxFlags(line) +
                          Arguments{"-ffile-prefix-map=" + fs::canonical(folder_).string() + "=.",
                                    "-Iinclude", "-c", "./" + names.cpp, "-o", "kernels.o"}));
  require(
      run(tools.quiet(
          Arguments{tools.gfortran()} + hostFlags(line, source, request.frontend.fixedForm, false) +
          Arguments{"-J", folder_ / "host-modules", "-c", folder_ / names.host, "-o", folder_ / "host.o"})),
      "gfortran could not compile the generated Fortran");
}

std::string GeneratedCode::join() {
  Arguments parts{"host.o"};
  if (nvcc_) {
    require(nvcc_->wait(), "nvcc could not compile the generated CUDA");
    support::writeFile(folder_ / "image.ptx", separateExtrema(support::readFile(folder_ / "image.ptx")));
    require(run(inFolder(toImage_)), "nvcc could not assemble the generated PTX");
    embedFile(tools_, folder_ / "image.fatbin", "f90cuda_image_" + unit_, folder_ / "image.o");
  }
  if (cxx_) {
    require(cxx_->wait(), "g++ could not compile the generated C++");
    parts.emplace_back("kernels.o");
  }
  if (nvcc_) parts.emplace_back("image.o");
  // Wrapped here, the object reports its heap blocks whichever compiler links it.
  require(run(inFolder(Arguments{Toolchain::linker(), "-r", "-o", "joined.o"} + heapWrapping() + parts)),
          "ld could not join the generated objects");
  std::string object = support::readFile(folder_ / "joined.o");
  // gfortran makes the runtime's flags common symbols, of which a shared library would get its own.
  makeCommonsExternal(object, runtimePrefix);
  return object;
}

/// nvcc hands paths to a shell, so it must see only plain, relative ones.
Command GeneratedCode::inFolder(Arguments arguments) const {
  return {std::move(arguments), folder_, true, true, true};
}

} // namespace f90cuda::driver
