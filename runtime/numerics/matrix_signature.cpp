#include "numerics/matrix_signature.h"

#include <array>
#include <utility>

namespace f90cuda::runtime::numerics {
namespace {

struct Row {
  const char *stem;
  std::array<const char *, 4> prefixes; ///< For s, d, c and z. Null where there is no such routine.
  const char *arguments;
  const char *factors;
  const char *operations; ///< On real numbers.
  char result = 0;
  double launchesForEachRow = 0;
};

constexpr std::array<const char *, 4> all{"s", "d", "c", "z"};
constexpr std::array<const char *, 4> reals{"s", "d", nullptr, nullptr};
constexpr std::array<const char *, 4> complexes{nullptr, nullptr, "c", "z"};

// The arguments are in Fortran's order, which is also that of cuBLAS.
//   options  t, T: transposed;  y, e: likewise, for a symmetric or a Hermitian update;  u: triangle;  s:
//   side;
//            d: diagonal
//   sizes    m, n, k;  l, h: the diagonals of a band, which may be none
//   scalars  a, b: alpha and beta;  A, B: the same, but real;  C: a real that may be anything
//   arrays   <read  =updated  >stored  +scaled, and then the extents. `/t:km` gives others for when t is not
//            'N'. The increment or the leading dimension is implied.
//   extents  the sizes;  w: l + h + 1;  o: m or n, by the side;  p: a packed triangle;  P: pivots
//   !        INFO
// clang-format off
constexpr Row rows[] = {
    {"swap",  all,                            "n =n =n",                              "",    "n"},
    {"scal",  all,                            "n a =n",                               "",    "n"},
    {"scal",  {nullptr, nullptr, "cs", "zd"}, "n A =n",                               "",    "n"},
    {"copy",  all,                            "n <n >n",                              "",    "n"},
    {"axpy",  all,                            "n a <n =n",                            "",    "2n"},
    {"rot",   {"s", "d", "cs", "zd"},         "n =n =n C C",                          "",    "6n"},
    {"dot",   reals,                          "n <n <n",                              "01",  "2n", 'v'},
    {"dotu",  complexes,                      "n <n <n",                              "01",  "2n", 'v'},
    {"dotc",  complexes,                      "n <n <n",                              "01",  "2n", 'v'},
    {"nrm2",  {"s", "d", "sc", "dz"},         "n <n",                                 "",    "2n", 'r'},
    {"asum",  {"s", "d", "sc", "dz"},         "n <n",                                 "",    "n", 'r'},
    {"amax",  {"is", "id", "ic", "iz"},       "n <n",                                 "",    "n", 'i'},

    {"gemv",  all,                            "t m n a <mn <n/t:m b +m/t:n",          "01",  "2mn"},
    {"gbmv",  all,                            "t m n l h a <wn <n/t:m b +m/t:n",      "01",  "2wn"},
    {"symv",  reals,                          "u n a <nn <n b +n",                    "01",  "2nn"},
    {"hemv",  complexes,                      "u n a <nn <n b +n",                    "01",  "2nn"},
    {"sbmv",  reals,                          "u n h a <wn <n b +n",                  "01",  "4wn"},
    {"hbmv",  complexes,                      "u n h a <wn <n b +n",                  "01",  "4wn"},
    {"spmv",  reals,                          "u n a <p <n b +n",                     "01",  "2nn"},
    {"hpmv",  complexes,                      "u n a <p <n b +n",                     "01",  "2nn"},
    {"trmv",  all,                            "u t d n <nn =n",                       "01",  "nn", 0, 0.025},
    {"tbmv",  all,                            "u t d n h <wn =n",                     "01",  "2wn"},
    {"tpmv",  all,                            "u t d n <p =n",                        "01",  "nn", 0, 0.015},
    {"trsv",  all,                            "u t d n <nn =n",                       "01",  "nn", 0, 0.02},
    {"tbsv",  all,                            "u t d n h <wn =n",                     "01",  "2wn", 0, 0.1},
    {"tpsv",  all,                            "u t d n <p =n",                        "01",  "nn", 0, 0.13},
    {"ger",   reals,                          "m n a <m <n =mn",                      "01",  "2mn"},
    {"geru",  complexes,                      "m n a <m <n =mn",                      "01",  "2mn"},
    {"gerc",  complexes,                      "m n a <m <n =mn",                      "01",  "2mn"},
    {"syr",   reals,                          "u n a <n =nn",                         "00",  "nn"},
    {"her",   complexes,                      "u n A <n =nn",                         "00",  "nn"},
    {"spr",   reals,                          "u n a <n =p",                          "00",  "nn"},
    {"hpr",   complexes,                      "u n A <n =p",                          "00",  "nn"},
    {"syr2",  reals,                          "u n a <n <n =nn",                      "01",  "2nn"},
    {"her2",  complexes,                      "u n a <n <n =nn",                      "01",  "2nn"},
    {"spr2",  reals,                          "u n a <n <n =p",                       "01",  "2nn"},
    {"hpr2",  complexes,                      "u n a <n <n =p",                       "01",  "2nn"},

    {"gemm",  all,                            "t T m n k a <mk/t:km <kn/T:nk b +mn",  "01",  "2mnk"},
    {"symm",  all,                            "s u m n a <oo <mn b +mn",              "01",  "2mno"},
    {"hemm",  complexes,                      "s u m n a <oo <mn b +mn",              "01",  "2mno"},
    {"syrk",  all,                            "u y n k a <nk/y:kn b =nn",             "00",  "nnk"},
    {"herk",  complexes,                      "u e n k A <nk/e:kn B =nn",             "00",  "nnk"},
    {"syr2k", all,                            "u y n k a <nk/y:kn <nk/y:kn b =nn",    "01",  "2nnk"},
    {"her2k", complexes,                      "u e n k a <nk/e:kn <nk/e:kn B =nn",    "01",  "2nnk"},
    {"trmm",  all,                            "s u t d m n a <oo =mn",                "01",  "mno", 0, 0.03},
    {"trsm",  all,                            "s u t d m n a <oo =mn",                "01",  "mno", 0, 0.06},

    {"getrf", all,                            "m n =mn >P !",                         "0",   "0.6mnP", 0, 0.5},
    {"getrs", all,                            "t n k <nn <P =nk !",                   "02",  "2nnk", 0, 0.06},
    {"gesv",  all,                            "n k =nn >P =nk !",                     "02",  "0.6nnn 2nnk", 0, 0.56},
    {"potrf", all,                            "u n =nn !",                            "00",  "0.3nnn", 0, 0.1},
    {"potrs", all,                            "u n k <nn =nk !",                      "001", "2nnk", 0, 0.04},
    {"posv",  all,                            "u n k =nn =nk !",                      "001", "0.3nnn 2nnk", 0, 0.14}};
// clang-format on

std::vector<std::string_view> wordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    words.push_back(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(words.back().size() + 1, text.size()));
  }
  return words;
}

MatrixArgument argumentOf(std::string_view word) {
  using enum MatrixArgument::Role;
  const auto startsWithAny = [&](std::string_view letters) { return word.find_first_of(letters) == 0; };
  if (word == "!") return {Info};
  if (startsWithAny("tTyeusd")) return {Option, word};
  if (startsWithAny("mnklh")) return {Size, word};
  if (startsWithAny("abABC")) return {Scalar, word};
  const auto role = word[0] == '<' ? Read : word[0] == '=' ? Updated : word[0] == '>' ? Stored : Scaled;
  const std::size_t slash = word.find('/');
  if (slash == std::string_view::npos) return {role, word.substr(1)};
  return {role, word.substr(1, slash - 1), word[slash + 1], word.substr(slash + 3)};
}

/// Not by strtod, which heeds the locale and raises flags. Factors have at most one decimal.
std::pair<int, std::string_view> tenthsAndLettersOf(std::string_view term) {
  if (term.starts_with("0.")) return {term[2] - '0', term.substr(3)};
  return term[0] <= '9' ? std::pair(10 * (term[0] - '0'), term.substr(1)) : std::pair(10, term);
}

} // namespace

std::optional<MatrixSignature> matrixSignatureOf(std::string_view symbol) {
  for (const Row &row : rows)
    for (std::size_t type = 0; type < all.size(); ++type) {
      if (!row.prefixes[type] || std::string(row.prefixes[type]) + row.stem + "_" != symbol) continue;
      MatrixSignature signature{.name = std::string(symbol.substr(0, symbol.size() - 1)),
                                .stem = row.stem,
                                .type = *all[type],
                                .factors = row.factors,
                                .result = row.result,
                                .launchesForEachRow = row.launchesForEachRow};
      for (const std::string_view word : wordsOf(row.arguments))
        signature.arguments.push_back(argumentOf(word));
      for (const std::string_view term : wordsOf(row.operations))
        signature.tenthsOfOperations.push_back(tenthsAndLettersOf(term));
      return signature;
    }
  return std::nullopt;
}

} // namespace f90cuda::runtime::numerics
