// Keeps what the translator has made of one object's waiting loops, for as long as that object and those that
// hold its callees stay the same.
#pragma once

#include "translate/protocol.h"

#include <optional>

namespace f90cuda::driver {

/// Puts the generated files into the request's folder, if an earlier link's still hold.
std::optional<translate::Reply> recallTranslation(const translate::LinkRequest &request);
void keepTranslation(const translate::LinkRequest &request, translate::Reply reply);

} // namespace f90cuda::driver
