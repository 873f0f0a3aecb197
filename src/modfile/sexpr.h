// The syntax of gfortran's module files: gzipped lists of names, integers, quoted strings and further lists.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace f90cuda::modfile {

/// A module file that cannot be read at all. The message completes "'x.mod' ...".
struct BadModuleFile : std::runtime_error {
  explicit BadModuleFile(const std::string &what = "is damaged") : std::runtime_error(what) {}
};

/// Points into the text that it was parsed from. The accessors throw BadModuleFile on the wrong kind of node.
class Sexpr {
public:
  /// All of `text`, as one list.
  static Sexpr parse(std::string_view text);

  bool isList() const { return atom_.empty(); }
  const std::vector<Sexpr> &items() const;
  std::size_t size() const { return items().size(); }
  bool empty() const { return items().empty(); }
  const Sexpr &operator[](std::size_t index) const;

  std::string_view name() const;
  std::int64_t integer() const;
  std::string string() const;

private:
  static Sexpr parseList(std::string_view &rest, int depth);

  std::string_view atom_;
  std::vector<Sexpr> items_;
};

std::string decompress(std::string_view gzipBytes);

} // namespace f90cuda::modfile
