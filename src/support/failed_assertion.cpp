// The checks of _GLIBCXX_ASSERTIONS call this. Without it, they would need the libstdc++ of GCC 12 or later.
#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN: the name and its namespace are libstdc++'s.
namespace std {

void __glibcxx_assert_fail(const char *, int, const char *function, const char *condition) noexcept {
  std::fprintf(stderr, "'%s' does not hold in %s\n", condition ? condition : "", function ? function : "");
  std::abort();
}

} // namespace std
// NOLINTEND
