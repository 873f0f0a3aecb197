// Text and figures as HTML. Whatever comes from a profile or a source goes through `escaped`.
#pragma once

#include <string>

namespace f90cuda::report {

std::string escaped(std::string_view text);
/// With three digits and a unit, as in "12.5 ms".
std::string duration(double seconds);
std::string amount(double bytes);
std::string count(double number);

} // namespace f90cuda::report
