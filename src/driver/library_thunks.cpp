#include "driver/library_thunks.h"

#include "driver/assembly.h"
#include "driver/kernel_code.h"
#include "driver/object_file.h"
#include "f90cuda/abi/served_calls.h"
#include "f90cuda/abi/symbols.h"
#include "facts/library_table.h"

#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/FormatVariadic.h>

namespace f90cuda::driver {
namespace {

static_assert(offsetof(Thunk, routine) == 8 && offsetof(Thunk, state) == 16 &&
              offsetof(Thunk, isWatched) == 24 && sizeof(Thunk) == 32);

/// {0} is the thunk, {1} the routine, {2} the runtime's prefix, and {3} Thunk::mayUseGpu.
constexpr const char *thunkCode = R"(
.section .rodata
.L{1}.name: .string "{1}"
.data
.L{1}: .quad .L{1}.name, {1}, 0
.byte 1, {3}
.balign 8
.text
.balign 32
.globl {0}
.hidden {0}
.type {0}, %function
{0}:
  .cfi_startproc
  movq {2}tracking@GOTPCREL(%rip), %r11
  movzbl .L{1}+24(%rip), %r10d
  orl (%r11), %r10d
  jnz 2f
1:
  jmp *.L{1}+8(%rip)
2:
  cmpq $0, .L{1}+16(%rip)
  jz 1b
  subq $72, %rsp
  .cfi_adjust_cfa_offset 72
  movq %rdi, 24(%rsp)
  movq %rsi, 32(%rsp)
  movq %rdx, 40(%rsp)
  movq %rcx, 48(%rsp)
  movq %r8, 56(%rsp)
  movq %r9, 64(%rsp)
  leaq .L{1}(%rip), %rdi
  leaq 24(%rsp), %rsi
  leaq 80(%rsp), %rdx
  movq %rsp, %rcx
  call {2}serve@PLT
  movq (%rsp), %rax
  movq 8(%rsp), %xmm0
  movq 16(%rsp), %xmm1
  addq $72, %rsp
  .cfi_adjust_cfa_offset -72
  ret
  .cfi_endproc
.size {0}, . - {0}
)";

/// {0} is the unit's markers, and {1} the runtime's prefix. The unit is loaded with priority 101.
constexpr const char *startCode = R"(
.data
.Llast:
.balign 64
.text
.Lstart:
  movq {0}@GOTPCREL(%rip), %rdi
  leaq .Lfirst(%rip), %rsi
  leaq .Llast(%rip), %rdx
  jmp {1}add_thunks@PLT
.section .init_array.00102, "aw"
.balign 8
.quad .Lstart
)";

/// A routine whose address is taken must keep it.
std::set<std::string> onlyCalled(std::set<std::string> symbols, const std::string &object) {
  const auto file = llvm::cantFail(llvm::object::ELF64LEObjectFile::create({object, ""}));
  for (const llvm::object::SectionRef &section : file.sections())
    for (const llvm::object::RelocationRef &relocation : section.relocations())
      if (relocation.getType() != llvm::ELF::R_X86_64_PLT32 && relocation.getSymbol() != file.symbol_end())
        symbols.erase(llvm::cantFail(relocation.getSymbol()->getName()).str());
  return symbols;
}

std::set<std::string> routinesToServe(const std::string &object, const std::string &markers) {
  const std::optional<ObjectSummary> summary = summarizeObject(object);
  if (!summary || !summary->data.contains(markers)) return {};
  std::set<std::string> symbols;
  for (const std::string &symbol : summary->undefined)
    if (const facts::LibraryRoutine *routine = facts::findRoutine(symbol); routine && routine->isServed)
      symbols.insert(symbol);
  return symbols.empty() ? symbols : onlyCalled(std::move(symbols), object);
}

} // namespace

Arguments addLibraryThunks(const Toolchain &tools, const std::filesystem::path &folder,
                           const std::string &unit, bool mayUseGpu) {
  const std::string markers = runtimeSymbol("markers_" + unit);
  const std::set<std::string> routines = routinesToServe(support::readFile(folder / "host.o"), markers);
  const std::optional<std::string> objcopy = routines.empty() ? std::nullopt : findProgram("objcopy");
  if (!objcopy) return {};
  Arguments renaming{*objcopy, "host.o"};
  std::string code = ".data\n.balign 64\n.Lfirst:\n";
  for (const std::string &routine : routines) {
    const std::string thunk = runtimeSymbol(llvm::formatv("thunk_{0}_{1}", unit, routine));
    renaming.push_back(llvm::formatv("--redefine-sym={0}={1}", routine, thunk));
    code += llvm::formatv(thunkCode, thunk, routine, runtimeSymbol(""), mayUseGpu ? 1 : 0);
  }
  code += llvm::formatv(startCode, markers, runtimeSymbol(""));
  assemble(tools, code, folder / "thunks.o");
  require(run(inFolder(tools, folder, "objcopy", renaming)), "objcopy could not edit the generated object");
  return {"thunks.o"};
}

} // namespace f90cuda::driver
