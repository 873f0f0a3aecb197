#include "loops/listing.h"

namespace f90cuda::loops {

void Listing::list(const std::string &head, const std::vector<std::string> &items) {
  if (!items.empty()) line(head + ": " + support::joined(items));
}

void Listing::list(const std::string &head, const VariableList &variables) {
  if (!variables.empty()) line(head + ": " + namesOf(variables));
}

std::vector<std::string> chosen(std::initializer_list<std::pair<bool, std::string>> items) {
  std::vector<std::string> texts;
  for (const auto &[isChosen, text] : items)
    if (isChosen) texts.push_back(text);
  return texts;
}

std::string notes(std::initializer_list<std::pair<bool, std::string>> items) {
  const std::vector<std::string> texts = chosen(items);
  return texts.empty() ? "" : "  [" + support::joined(texts) + "]";
}

std::string namesOf(const VariableList &variables) {
  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const Variable *variable : variables) names.push_back(variable->name);
  return support::joined(names);
}

} // namespace f90cuda::loops
