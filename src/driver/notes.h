// Writes the notes of f90cuda/abi/notes.h.
#pragma once

#include "driver/command_line.h"
#include "driver/toolchain.h"
#include "ir/remark.h"

namespace f90cuda::driver {

std::string notesOf(const CommandLine &line, const std::string &source,
                    const std::vector<ir::Remark> &remarks, const std::vector<ir::OutsideCall> &calls = {});

/// Adds notes to an object that gfortran has made. If that cannot be done, the profile only says less.
void addNotes(const Toolchain &tools, std::string notes, const std::string &object);

/// Makes an object that holds only notes.
void embedNotes(const Toolchain &tools, const std::string &notes, const std::string &object);

} // namespace f90cuda::driver
