# Makes an installed tree independent of the conda environment ENVIRONMENT that it was built in. The libraries
# that the translator and PROGRAMS take from there are copied to lib/f90cuda/libraries.
set(root $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
cmake_path(ABSOLUTE_PATH root)
set(bundle ${root}/lib/f90cuda/libraries)
list(TRANSFORM PROGRAMS PREPEND ${root}/bin/)
list(APPEND PROGRAMS ${root}/lib/f90cuda/f90cuda-translate)

function(patch_elf)
  execute_process(COMMAND ${ENVIRONMENT}/bin/patchelf ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# A tree that was installed before points at its old bundle.
foreach(program IN LISTS PROGRAMS)
  patch_elf(--force-rpath --set-rpath ${ENVIRONMENT}/lib ${program})
endforeach()
if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${PROGRAMS} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|libc|libm|libdl|librt|libpthread)\\.so")

file(REMOVE_RECURSE ${bundle})
file(MAKE_DIRECTORY ${bundle})
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  # They find each other by their own folder.
  execute_process(COMMAND ${ENVIRONMENT}/bin/strip --strip-unneeded -o ${bundle}/${name} ${library}
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# An RPATH, unlike a RUNPATH, comes before the LD_LIBRARY_PATH of a cluster's modules.
foreach(program IN LISTS PROGRAMS)
  cmake_path(GET program PARENT_PATH folder)
  file(RELATIVE_PATH way ${folder} ${bundle})
  patch_elf(--force-rpath --set-rpath "$ORIGIN/${way}" ${program})
endforeach()
# The runtime is part of the user's program, and shares its C++ library.
file(REAL_PATH ${root}/lib/f90cuda/libf90cuda.so runtime)
patch_elf(--remove-rpath ${runtime})
