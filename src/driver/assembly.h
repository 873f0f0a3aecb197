// Object files that hold only data, made by the assembler.
#pragma once

#include "driver/toolchain.h"

#include <map>

namespace f90cuda::driver {

/// Makes `object` of the assembler's text, which starts in a section for constants.
void assemble(const Toolchain &tools, const std::string &data, const std::string &object);

/// A string literal, as the assembler and line markers read it.
std::string stringLiteral(const std::string &text);

/// Makes `object`, with the contents of `file` at the hidden, 8-aligned `symbol`.
void embedFile(const Toolchain &tools, const std::string &file, const std::string &symbol,
               const std::string &object);

/// Makes `object`, with a file in each of the named sections, which a final link leaves out.
void embedUnlinked(const Toolchain &tools, const std::map<std::string, std::string> &fileBySection,
                   const std::string &object);

/// Makes `object`, with a byte of the given value at each hidden, weak symbol.
void defineBytes(const Toolchain &tools, const std::map<std::string, int> &bytes, const std::string &object);

/// Makes `object`, which has the functions called before the main program, in order.
void callAtStart(const Toolchain &tools, const Arguments &functions, const std::string &object);

} // namespace f90cuda::driver
