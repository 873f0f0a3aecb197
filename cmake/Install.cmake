# What is installed, and the packages. The folders' names are fixed, because the driver finds its parts
# relative to itself. So an installed tree can be moved.
set(programs f90cuda f90cuda-report f90cuda-spmv f90cuda-stats f90cuda-tune)
install(TARGETS ${programs} DESTINATION bin)
install(TARGETS f90cuda-translate f90cuda_runtime f90cuda_shared_runtime DESTINATION lib/f90cuda)
install(FILES ${F90CUDA_PRIVATE_DIR}/exports.list DESTINATION lib/f90cuda)
install(DIRECTORY runtime/include ${F90CUDA_PRIVATE_DIR}/intrinsic DESTINATION lib/f90cuda)
install(FILES README.md DESTINATION share/doc/f90cuda)
install(DIRECTORY docs examples DESTINATION share/doc/f90cuda)

# For build systems that know a compiler by its name alone, as fpm does.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK f90cuda ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/f90cuda-gfortran SYMBOLIC)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/f90cuda-gfortran DESTINATION bin)

foreach(name f90cuda f90cuda-standalone)
  configure_file(cmake/${name}.pc.in lib/pkgconfig/${name}.pc @ONLY)
  install(FILES ${CMAKE_BINARY_DIR}/lib/pkgconfig/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

find_program(HELP2MAN help2man)

# f90cuda_manual_page(PROGRAM SUMMARY): a manual page made of the program's --help, so that the two agree.
function(f90cuda_manual_page program summary)
  if(NOT HELP2MAN)
    message(STATUS "There is no help2man, so ${program} gets no manual page")
    return()
  endif()
  set(page ${CMAKE_BINARY_DIR}/share/man/man1/${program}.1)
  set(ending ${PROJECT_SOURCE_DIR}/cmake/manual_ending.roff)
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/man/man1)
  add_custom_command(OUTPUT ${page}
    COMMAND ${HELP2MAN} --no-info --name=${summary} --version-string=${PROJECT_VERSION} --include=${ending}
            --output=${page} $<TARGET_FILE:${program}>
    DEPENDS ${program} ${ending} VERBATIM)
  add_custom_target(${program}-manual ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION share/man/man1)
endfunction()

f90cuda_manual_page(f90cuda "compile Fortran for a GPU and for CPU threads")
f90cuda_manual_page(f90cuda-report "make a page of a program's profile")
f90cuda_manual_page(f90cuda-spmv "multiply a sparse matrix by a vector")
f90cuda_manual_page(f90cuda-stats "summarise the numbers in a file")
f90cuda_manual_page(f90cuda-tune "measure this machine, for the placement of loops")

set(F90CUDA_MAINTAINER "f90cuda maintainers" CACHE STRING "The Debian package's Maintainer field")
if(F90CUDA_ENVIRONMENT)
  install(CODE "set(ENVIRONMENT [[${F90CUDA_ENVIRONMENT}]])\nset(PROGRAMS ${programs})")
  install(SCRIPT cmake/BundleLibraries.cmake)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME f90cuda-${PROJECT_VERSION}-linux-x86_64)
  configure_file(packaging/recipe.yaml.in recipe/recipe.yaml @ONLY)
else()
  set(CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT ${F90CUDA_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION "f90cuda takes gfortran's command line. It finds the parallel loops and array
expressions, and keeps their arrays on the device. GPU code needs nvcc.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The programs that the driver runs. dpkg-shlibdeps adds the libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gfortran (>= 4:11), g++ (>= 4:11), binutils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS pkgconf)
include(CPack)
