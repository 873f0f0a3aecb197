// Takes out of generated code what any edit of the Fortran file changes, so that the cache knows it again:
// comments, hashes of the source, and the line numbers in names and in the profile's entries.
//
//   // "heat.f90", line 18
//   struct Loop_step_18 {                          struct Zq9700010000 {
//   static Site theSite{"heat.f90", 18, 26};       static Site theSite{"heat.f90", 926511450, 842018864};
//
// A placeholder has as many bytes as what it stands for, so an object file or PTX is put right by overwriting
// them. Code that is not recognised stays as it is, and only misses the cache.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace f90cuda::driver {

class Placeholders {
public:
  /// Edits the texts, and keeps their lines where they are.
  Placeholders(const std::string &unit, const std::vector<std::string *> &texts);

  /// For what a compiler has made of the texts, or said about them.
  std::string restore(std::string bytes) const;

private:
  void add(const std::string &original);
  std::string hide(std::string_view text);
  /// Each moves past the start of `rest`, and returns what takes its place.
  std::string takeSite(std::string_view &rest);
  std::string takeWord(std::string_view &rest) const;

  std::vector<std::string> hashes_; ///< These may stand anywhere in a word.
  std::map<std::string, std::string, std::less<>> placeholders_;
  std::vector<std::string> originals_;
};

} // namespace f90cuda::driver
