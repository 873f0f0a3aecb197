// Any unit of a side file gives a procedure, or an exception. A checksum guards the rest of the file.
#include "ir/verify.h"
#include "store/ir_json.h"

#include <algorithm>

using namespace f90cuda;

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  // LLVM's JSON parser recurses without a limit.
  constexpr int mostBrackets = 2000;
  const auto opens = [](char letter) { return letter == '[' || letter == '{'; };
  if (std::count_if(data, data + size, opens) > mostBrackets) return -1;
  const std::optional<llvm::json::Value> unit = llvm::expectedToOptional(llvm::json::parse({data, size}));
  if (!unit) return -1;
  try {
    ir::Program program;
    store::readUnit(*unit, {}, program, program.procedures.emplace_back());
    ir::verify(program);
  } catch (const std::exception &) {
    return 0;
  }
  return 0;
}
