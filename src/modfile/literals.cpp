#include "modfile/literals.h"

#include "modfile/symbols.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

namespace f90cuda::modfile {
namespace {

const llvm::fltSemantics &formatOfKind(std::int64_t kind) {
  switch (kind) {
  case 4: return llvm::APFloat::IEEEsingle();
  case 8: return llvm::APFloat::IEEEdouble();
  case 10: return llvm::APFloat::x87DoubleExtended();
  case 16: return llvm::APFloat::IEEEquad();
  default: throw Inexpressible("it needs REAL(" + std::to_string(kind) + ")");
  }
}

/// `text` is "-0.1921fb@1", in base 16 with a decimal power of 16; or has "@Inf@" or "@NaN@".
llvm::APFloat realValue(llvm::StringRef text, std::int64_t kind) {
  const llvm::fltSemantics &format = formatOfKind(kind);
  const bool isNegative = text.consume_front("-");
  if (text == "@Inf@") return llvm::APFloat::getInf(format, isNegative);
  if (text == "@NaN@") return llvm::APFloat::getQNaN(format, isNegative);
  const auto [digits, powerText] = text.split('@');
  std::int16_t power = 0;
  if (powerText.getAsInteger(10, power)) throw BadModuleFile();
  llvm::APFloat value(format);
  const std::string hexadecimal = "0x" + digits.str() + "p" + std::to_string(4 * power);
  if (!llvm::expectedToOptional(value.convertFromString(hexadecimal, llvm::APFloat::rmNearestTiesToEven)))
    throw BadModuleFile();
  return isNegative ? -value : value;
}

std::string realLiteral(const llvm::APFloat &value, const std::string &kind) {
  if (!value.isFinite())
    return "real(z'" + llvm::toString(value.bitcastToAPInt(), 16, false) + "'," + kind + ")";
  llvm::SmallString<64> digits;
  // The default precision is enough to read the same value back. No padding means always an exponent.
  value.toString(digits, /*FormatPrecision=*/0, /*FormatMaxPadding=*/0);
  return digits.str().lower() + "_" + kind;
}

/// gfortran escapes as \\ and \U0000000a. Flang reads module files with C's octal escapes.
std::string stringLiteral(llvm::StringRef text, std::int64_t kind) {
  std::string result = std::to_string(kind) + "_\"";
  while (!text.empty()) {
    unsigned code = static_cast<unsigned char>(text.front());
    if (text.consume_front("\\U")) {
      if (text.take_front(8).getAsInteger(16, code)) throw BadModuleFile();
      text = text.substr(8);
    } else {
      text = text.substr(code == '\\' ? 2 : 1);
    }
    if (code > (kind == 1 ? 0xffU : 0x7fU)) throw Inexpressible("it has a wide character outside ASCII");
    if (llvm::isPrint(static_cast<char>(code)) && code != '\\' && code != '"' && code != '&')
      result += static_cast<char>(code);
    else
      result += {'\\', llvm::hexdigit(code >> 6), llvm::hexdigit(code >> 3 & 7), llvm::hexdigit(code & 7)};
  }
  return result + "\"";
}

} // namespace

std::string literal(const Sexpr &constant) {
  const TypeSpec type(constant[1]);
  const std::string kind = std::to_string(type.kind());
  const auto real = [&](std::size_t index) { return realValue(constant[index].string(), type.kind()); };
  if (type.category() == "INTEGER") return constant[3].string() + "_" + kind;
  if (type.category() == "LOGICAL") return (constant[3].integer() != 0 ? ".true._" : ".false._") + kind;
  if (type.category() == "REAL") return realLiteral(real(3), kind);
  if (type.category() == "CHARACTER") return stringLiteral(constant[4].string(), type.kind());
  if (type.category() != "COMPLEX")
    throw Inexpressible("it has a constant of type " + std::string(type.category()));
  const std::string parts = realLiteral(real(3), kind) + "," + realLiteral(real(4), kind);
  return real(3).isFinite() && real(4).isFinite() ? "(" + parts + ")" : "cmplx(" + parts + "," + kind + ")";
}

} // namespace f90cuda::modfile
