#include "regions/pass_log.h"

#include "loops/print.h"

#include <stdexcept>

namespace f90cuda::regions {

using namespace loops;

void PassLog::record(PassName pass, const std::string &heading, const std::function<std::string()> &print) {
  if (!keepsText_) return;
  Listing &listing = listings_[pass.line];
  listing.pass = pass.text;
  listing.text += "== " + heading + "\n" + print() + "\n";
}

void PassLog::record(const Location &location, const std::string &attempt, const Refusal &refusal) {
  if (!keepsText_) return;
  const Location &place = refusal.place.line != 0 ? refusal.place : location;
  refusals_ += std::to_string(location.line) + ":" + std::to_string(location.column) + ": " +
               std::string(nameOf(refusal.code)) + ": " + refusal.text + "  [" + attempt + ", at " +
               (place.file == location.file ? "line " : place.file + ":") + std::to_string(place.line) +
               "]\n";
}

std::vector<PassLog::Listing> PassLog::listings() const {
  std::vector<Listing> all;
  all.reserve(listings_.size());
  for (const auto &[line, listing] : listings_) all.push_back(listing);
  return all;
}

void PassRunner::operator()(PassName pass, const std::function<void()> &work) {
  log_.timings.time(pass.text, work);
  log_.record(pass, heading_, [&] { return toString(planned_); });
  verifyAfter(pass, [&] { verify(planned_, stage); });
}

void PassRunner::operator()(PassName pass, const Kernel &kernel, const std::function<void()> &work) {
  log_.timings.time(pass.text, work);
  log_.record(pass, heading_, [&] { return toString(kernel); });
  verifyAfter(pass, [&] { verify(kernel, planned_.region); });
}

void PassRunner::verifyAfter(PassName pass, const std::function<void()> &verify) {
  try {
    log_.timings.time("verify", verify);
  } catch (const std::logic_error &error) {
    throw std::logic_error(heading_ + ", after the pass '" + pass.text + "': " + error.what());
  }
}

} // namespace f90cuda::regions
