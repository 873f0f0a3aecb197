// Any text of a .mod file gives a module's source, or BadModuleFile.
#include "modfile/sexpr.h"
#include "modfile/synthesis.h"

using namespace f90cuda::modfile;

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  try {
    const Contents contents = readContents({data, size});
    const std::string module =
        contents.declarations.empty() ? "m" : contents.declarations.begin()->first.module;
    synthesize(module, contents, {}, [&](const std::string &) { return &contents; });
  } catch (const BadModuleFile &) {
    return 0;
  }
  return 0;
}
