// What the malloc wrappers call where the linker was not given `--wrap`, and so does not supply these names.
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
#pragma GCC visibility push(hidden)
extern "C" {
void *__real_malloc(std::size_t bytes) { return std::malloc(bytes); }
void *__real_calloc(std::size_t count, std::size_t size) { return std::calloc(count, size); }
void *__real_realloc(void *block, std::size_t bytes) { return std::realloc(block, bytes); }
void __real_free(void *block) { std::free(block); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
