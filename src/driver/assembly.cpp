#include "driver/assembly.h"

namespace f90cuda::driver {
namespace {

std::string definition(const std::string &binding, const std::string &symbol, const std::string &data) {
  return binding + " " + symbol + "\n.hidden " + symbol + "\n.type " + symbol + ", %object\n" + symbol +
         ":\n" + data + "\n.size " + symbol + ", . - " + symbol + "\n";
}

} // namespace

void assemble(const Toolchain &tools, const std::string &data, const std::string &object) {
  // Without the note, the linker would make the stack executable.
  support::writeFile(object + ".s",
                     ".section .rodata\n" + data + ".section .note.GNU-stack, \"\", %progbits\n");
  const Completion result =
      run(tools.quiet("gfortran: assemble", {tools.gfortran(), "-c", object + ".s", "-o", object}));
  if (result.status != 0) throw std::runtime_error("the assembler failed\n" + result.errors);
}

std::string stringLiteral(const std::string &text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') literal += '\\';
    literal += c == '\n' ? 'n' : c;
  }
  return literal + '"';
}

void embedFile(const Toolchain &tools, const std::string &file, const std::string &symbol,
               const std::string &object) {
  assemble(tools, ".balign 8\n" + definition(".globl", symbol, ".incbin " + stringLiteral(file)), object);
}

void embedUnlinked(const Toolchain &tools, const std::map<std::string, std::string> &fileBySection,
                   const std::string &object) {
  std::string data;
  for (const auto &[section, file] : fileBySection)
    data += ".section " + section + ", \"e\"\n.incbin " + stringLiteral(file) + "\n";
  assemble(tools, data, object);
}

void defineBytes(const Toolchain &tools, const std::map<std::string, int> &bytes, const std::string &object) {
  std::string data;
  for (const auto &[symbol, value] : bytes)
    data += definition(".weak", symbol, ".byte " + std::to_string(value));
  assemble(tools, data, object);
}

void callAtStart(const Toolchain &tools, const Arguments &functions, const std::string &object) {
  std::string data = ".section .init_array, \"aw\"\n.balign 8\n";
  for (const std::string &function : functions) data += ".quad " + function + "\n";
  assemble(tools, data, object);
}

} // namespace f90cuda::driver
