// The remarks that object files carry into a program, for its profile. They lie in a section that is not
// loaded, as lines of fields with tabs between. The first field says what the line is.
#pragma once

namespace f90cuda::notes {

/// The name has the format's version, so that a runtime never reads another.
constexpr const char *section = ".f90cuda.notes1";

enum Record : char {
  Unit = 'U',     ///< The compiler's working folder, and the source.
  Remark = 'R',   ///< File, line, last line, outcome, whether it only repeats, message.
  Obstacle = 'O', ///< Of the latest remark: file, line, code, message, remedy.
  Function = 'F', ///< A symbol that the latest unit defines, if that was left to gfortran.
  Call = 'C',     ///< File, line, and the symbol of a procedure in another file.
};

} // namespace f90cuda::notes
