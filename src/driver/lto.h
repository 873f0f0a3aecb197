// Link-time optimisation of host code.
//
// A linker takes an object as machine code or as GCC's intermediate code, never a part of each, and ours must
// be right under any linker. So under -flto an object is still machine code, but also carries its two halves:
// the host code, as gfortran compiled it for LTO, and the rest. f90cuda's own link puts those in its place.
#pragma once

#include "driver/command_line.h"
#include "driver/toolchain.h"

namespace f90cuda::driver {

bool wantsLto(const Flags &flags);

/// A procedure to follow the host code, in either source form. It calls `anchorSymbol`, which the other half
/// defines, so that a linker never takes the host code from an archive without the rest.
std::string anchorProcedure(const std::string &unit);
std::string anchorSymbol(const std::string &unit);

/// Makes `carrier`, to be joined to the object `joined`, with the files of that one's halves inside.
void packHalves(const Toolchain &tools, const std::string &joined, const std::string &host,
                const std::string &rest, const std::string &carrier);

/// The files to link instead of an object file or an archive. Empty if it carries no halves.
Arguments unpackHalves(const Toolchain &tools, const std::string &path);

} // namespace f90cuda::driver
