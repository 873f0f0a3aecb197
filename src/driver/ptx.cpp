#include "driver/ptx.h"

#include <llvm/ADT/StringExtras.h>

namespace f90cuda::driver {

std::string separateExtrema(std::string_view ptx) {
  std::string result;
  for (const llvm::StringRef line : llvm::split(ptx, '\n')) {
    result.append(line).push_back('\n');
    if (line.starts_with(".address_size")) result += ".visible .const .align 4 .b32 f90cuda_zero;\n";
    llvm::StringRef rest = line.ltrim();
    if (!rest.consume_front("min.") && !rest.consume_front("max.")) continue;
    if (!rest.consume_front("s") && !rest.consume_front("u")) continue;
    const std::string type = ".b" + rest.take_front(2).str();
    if (type != ".b16" && type != ".b32") continue;
    const std::string target = rest.drop_front(2).split(',').first.trim().str();
    result += llvm::join_items("", "\t{ .reg ", type, " zero; ld.const", type, " zero, [f90cuda_zero]; xor",
                               type, " ", target, ", ", target, ", zero; }\n");
  }
  return result;
}

} // namespace f90cuda::driver
