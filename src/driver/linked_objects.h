// The objects that a link will take, and the stored bodies that stand for the routines which it will use.
#pragma once

#include "driver/stored_sections.h"
#include "driver/toolchain.h"
#include "translate/protocol.h"

namespace f90cuda::driver {

struct WaitingObject {
  std::string storedFile;
  KernelSettings settings;
};

struct LinkedObjects {
  std::vector<translate::StoredObject> stored; ///< Written to files in the scratch folder.
  std::vector<WaitingObject> waiting;
};

/// It may list a member of an archive that the linker then leaves out. Launchers test for that.
LinkedObjects findLinkedObjects(const CommandLine &line, const std::vector<Input> &inputs,
                                const Toolchain &tools);

} // namespace f90cuda::driver
