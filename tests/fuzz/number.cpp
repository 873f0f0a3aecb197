// Any word can be classified, and a plain decimal has the value that strtod gives it.
#include "stats/number.h"

#include <cmath>
#include <cstdlib>
#include <string>

using namespace f90cuda::stats;

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  for (const Notation notation : {Notation{'.', true}, Notation{',', true}, Notation{',', false}})
    parseToken({data, size}, notation);
  const Token token = parseToken({data, size}, {});
  const std::string text(data, size);
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string::npos) return 0;
  char *end = nullptr;
  const double expected = std::strtod(text.c_str(), &end);
  if (*end == '\0' && std::isfinite(expected) &&
      (token.kind != Token::Kind::Number || token.value != expected))
    std::abort();
  return 0;
}
