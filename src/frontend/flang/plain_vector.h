// Flang's headers are C++17, and hold vectors of incomplete types. Clang, and so clang-tidy, instantiates
// C++20's constexpr members of std::vector too early for that. This must be included before <vector>.
#pragma once

#ifdef __clang__
#include <iterator>
#include <memory>
#include <string>
// NOLINTBEGIN(bugprone-reserved-identifier): the names are libstdc++'s.
#pragma push_macro("_GLIBCXX20_CONSTEXPR")
#undef _GLIBCXX20_CONSTEXPR
#define _GLIBCXX20_CONSTEXPR
#define __fill_a1 fillBits // It has been declared constexpr already.
#include <vector>
#undef __fill_a1
#pragma pop_macro("_GLIBCXX20_CONSTEXPR")
// NOLINTEND(bugprone-reserved-identifier)
#endif
