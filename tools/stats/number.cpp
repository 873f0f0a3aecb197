#include "number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>
#include <string>

namespace f90cuda::stats {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

char lowerCase(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool takePrefix(std::string_view &text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view takeDigits(std::string_view &text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, isDigit));
  text.remove_prefix(digits.size());
  return digits;
}

/// Returns whether it is a minus.
bool takeSign(std::string_view &text) {
  return !takePrefix(text, "+") && (takePrefix(text, "-") || takePrefix(text, "\u2212"));
}

/// Takes a separator of thousands that three digits follow.
bool takeGroup(std::string_view &text, Notation notation, std::string &plain) {
  std::string_view rest = text;
  const bool separated = (notation.grouped && takePrefix(rest, notation.decimal == '.' ? "," : ".")) ||
                         takePrefix(rest, "\u00A0") || takePrefix(rest, "\u202F") || takePrefix(rest, "'");
  if (!separated) return false;
  const std::string_view digits = takeDigits(rest);
  if (digits.size() != 3) return false;
  plain += digits;
  text = rest;
  return true;
}

/// Rewrites an unsigned number as C spells it. False if it is not one.
bool respell(std::string_view text, Notation notation, std::string &plain) {
  plain = takeDigits(text);
  if (!plain.empty() && plain.size() <= 3 && plain.front() != '0')
    while (takeGroup(text, notation, plain)) {
    }
  const bool hasOneDigit = plain.size() <= 1;
  const bool hasFraction = takePrefix(text, {&notation.decimal, 1});
  if (hasFraction) plain.append(".").append(takeDigits(text));
  if (text.empty()) return true;
  const bool hasLetter = std::string_view("eEdDqQ").find(text.front()) != std::string_view::npos;
  if (hasLetter) text.remove_prefix(1);
  plain += takeSign(text) ? "e-" : "e";
  const std::string_view exponent = takeDigits(text);
  plain += exponent;
  // Fortran drops the letter only to make room for a third digit. Anything else is a date, a range, or two
  // fields that touch.
  return text.empty() &&
         (hasLetter ? !exponent.empty()
                    : hasOneDigit && hasFraction && exponent.size() == 3 && exponent[0] != '0');
}

Token parseSingle(std::string_view text, Notation notation) {
  using Kind = Token::Kind;
  if (text.empty() || isOneOf(text, {"NA", "N/A", "#N/A", "NULL"})) return {Kind::Missing};
  const double sign = takeSign(text) ? -1 : 1;
  if (isOneOf(text, {"NaN"})) return {Kind::Missing};
  if (isOneOf(text, {"Inf", "Infinity"})) return {Kind::Number, sign * HUGE_VAL};
  thread_local std::string plain;
  if (!respell(text, notation, plain)) return {};
  double value = 0;
  const char *end = plain.data() + plain.size();
  if (plain.empty() || fast_float::from_chars(plain.data(), end, value).ptr != end) return {};
  return {std::isinf(value) ? Kind::TooLarge : Kind::Number, sign * value};
}

} // namespace

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return std::ranges::equal(word, text, {}, lowerCase, lowerCase); });
}

bool isSpreadsheetError(std::string_view text) {
  constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(errors, [&](std::string_view error) { return text.starts_with(error); });
}

Token parseToken(std::string_view text, Notation notation) {
  std::string_view rest = text;
  const std::string_view digits = takeDigits(rest);
  if (!takePrefix(rest, "*")) return parseSingle(text, notation);
  Token token = parseSingle(rest, notation);
  const bool counted = std::from_chars(digits.begin(), digits.end(), token.repeat).ec == std::errc();
  return counted && token.repeat > 0 ? token : Token{};
}

} // namespace f90cuda::stats
