// Changes that are undone at the end of a scope, also when a refusal is thrown.
#pragma once

#include <type_traits>
#include <utility>

namespace f90cuda::regions {

/// Gives a variable a value for the length of a scope.
template <class T> class Scoped {
public:
  Scoped(T &variable, std::type_identity_t<T> value)
      : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped &) = delete;
  Scoped &operator=(const Scoped &) = delete;
  ~Scoped() { variable_ = std::move(old_); }

private:
  T &variable_;
  T old_;
};

/// Keeps an item at the back of a stack for the length of a scope.
template <class Stack> class Pushed {
public:
  Pushed(Stack &stack, typename Stack::value_type item) : stack_(stack) { stack.push_back(std::move(item)); }
  Pushed(const Pushed &) = delete;
  Pushed &operator=(const Pushed &) = delete;
  ~Pushed() { stack_.pop_back(); }

private:
  Stack &stack_;
};

} // namespace f90cuda::regions
