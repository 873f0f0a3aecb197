#include "frontend/intrinsics.h"

#include "ir/build.h"
#include "ir/intrinsics.h"

#include <algorithm>

namespace f90cuda::frontend {
namespace {

/// `list` holds names between single blanks.
bool isAmong(std::string_view name, std::string_view list) {
  return list.find(" " + std::string{name} + " ") != std::string_view::npos;
}

/// The `a8`, `l4`, `i1` or `0` that tells the specific procedures of Flang's IEEE modules apart.
bool isKindSuffix(std::string_view word) {
  if (word.size() > 1 && std::string_view{"ail"}.find(word[0]) != std::string_view::npos)
    word.remove_prefix(1);
  return word.find_first_not_of("0123456789") == std::string_view::npos;
}

ir::ExprPtr node(const std::string &name, ir::Type type, int rank, std::vector<ir::ExprPtr> args) {
  return ir::makeExpr(
      {.op = ir::Op::Intrinsic, .type = type, .rank = rank, .args = std::move(args), .name = name});
}

/// AMAX0 and MAX1 compare in the type of their arguments, and then convert.
ir::ExprPtr extremum(const std::string &name, ir::Type type, int rank, std::vector<ir::ExprPtr> args) {
  std::erase(args, nullptr);
  ir::Type common = args.front()->type;
  for (const ir::ExprPtr &arg : args) {
    const bool isWider = arg->type.category == common.category ? arg->type.kind > common.kind
                                                               : arg->type.category == ir::Category::Real;
    if (isWider) common = arg->type;
  }
  for (ir::ExprPtr &arg : args) arg = ir::convert(arg, common);
  return ir::convert(node(name, common, rank, std::move(args)), type);
}

} // namespace

std::string publicName(std::string name) {
  constexpr std::string_view builtin = "__builtin_";
  if (name.starts_with(builtin)) name.erase(0, builtin.size());
  if (name.starts_with("c_associated")) return "c_associated";
  while (name.starts_with("ieee_") && isKindSuffix(std::string_view{name}.substr(name.rfind('_') + 1)))
    name.erase(name.rfind('_'));
  return name;
}

ir::ExprPtr intrinsicReference(const std::string &name, ir::Type type, int rank,
                               std::vector<ir::ExprPtr> args) {
  const bool isNumeric = type.isArithmeticOrLogical() && !args.empty() && args[0];
  if (isNumeric && isAmong(name, " max max0 max1 amax0 amax1 dmax1 "))
    return extremum("max", type, rank, std::move(args));
  if (isNumeric && isAmong(name, " min min0 min1 amin0 amin1 dmin1 "))
    return extremum("min", type, rank, std::move(args));
  if (isNumeric && isAmong(name, " int int2 int8 real dble logical ")) {
    const ir::ExprPtr &value = args[0];
    if (value->type.category != ir::Category::Complex) return ir::convert(value, type);
    return ir::convert(node("real", {ir::Category::Real, value->type.kind}, rank, {value}), type);
  }
  if (isNumeric && name == "dprod")
    return ir::binary(ir::Op::Multiply, ir::convert(args[0], type), ir::convert(args[1], type));
  // Flang leaves CMPLX as a reference only when Y may be absent at run time.
  if (name == "cmplx") return node("cmplx_optional", type, rank, std::move(args));
  return node(name, type, rank, std::move(args));
}

bool isReductionName(std::string_view name) { return ir::infoOf(name).mayBeOwnRegion; }

bool isWholeReduction(const ir::Expr &expr) {
  if (!ir::infoOf(expr).mayBeOwnRegion) return false;
  const bool hasDim = expr.args.size() > 1 && expr.args[1];
  return expr.rank == 0 || (ir::calls(expr, ir::Intrinsic::Minloc, ir::Intrinsic::Maxloc) && !hasDim);
}

bool isIntrinsicModule(std::string_view name) {
  return name.starts_with("__fortran_") ||
         isAmong(name, " iso_fortran_env iso_c_binding ieee_arithmetic ieee_exceptions ieee_features ");
}

bool isGnuOnlyIntrinsic(std::string_view name) {
  return isAmong(name, " access alarm algama backtrace ccotan cdabs cdcos cdexp cdlog cdsin cdsqrt chmod"
                       " complex cotan cotand ctime dacosd dacosh dasind dasinh datan2d datand datanh dbesj0"
                       " dbesj1 dbesjn dbesy0 dbesy1 dbesyn besj0 besj1 besjn besy0 besy1 besyn dcosd dcotan"
                       " dcotand derfc dgamma dlgama dsind dtand dtime fdate fget fgetc fnum fput fputc"
                       " fstat gerror getarg getlog gmtime iargc idate ierrno imagpart irand isatty itime"
                       " kill lgamma link long lstat ltime mclock mclock8 perror ran rand realpart short"
                       " srand stat symlnk time8 ttynam umask zabs zcos zcotan zexp zlog zsin zsqrt ");
}

bool isFlangOnlyIntrinsic(std::string_view name) {
  return isAmong(name, " acospi asinpi atan2pi atanpi cospi coshape dsecnds f_c_string izext jzext"
                       " out_of_range putenv reduce selected_logical_kind selected_unsigned_kind sinpi split"
                       " tanpi tokenize uint umaskl umaskr ");
}

bool describesCompiler(std::string_view name, bool ofDerivedType) {
  return name.starts_with("ieee_support_") || isAmong(name, " compiler_version compiler_options ") ||
         (ofDerivedType && isAmong(name, " sizeof storage_size "));
}

} // namespace f90cuda::frontend
