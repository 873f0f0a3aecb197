# The toolchain file for conda-forge's tools, which ./dev has put in the build folder.
if(NOT F90CUDA_ENVIRONMENT)
  set(F90CUDA_ENVIRONMENT $ENV{F90CUDA_ENVIRONMENT} CACHE PATH "The conda environment that has the tools")
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES F90CUDA_ENVIRONMENT)
set(CMAKE_C_COMPILER ${F90CUDA_ENVIRONMENT}/bin/gcc)
set(CMAKE_CXX_COMPILER ${F90CUDA_ENVIRONMENT}/bin/g++)
set(F90CUDA_LLVM_DIR ${F90CUDA_ENVIRONMENT} CACHE PATH "")

# The system's libraries may need a newer glibc than the one that these compilers build for.
set(CMAKE_FIND_ROOT_PATH ${F90CUDA_ENVIRONMENT})
set(CMAKE_PREFIX_PATH ${F90CUDA_ENVIRONMENT})
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
