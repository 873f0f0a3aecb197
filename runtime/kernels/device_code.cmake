set(F90CUDA_KERNEL_ARCHITECTURES "70;80;90" CACHE STRING
    "GPUs for which the runtime's own kernels are compiled, if nvcc can; others use PTX, which the driver compiles")

# Sets F90CUDA_GENCODE_FLAGS. The PTX is the V100's up to CUDA 12, and the T4's after that.
function(f90cuda_choose_architectures)
  execute_process(COMMAND ${NVCC} --list-gpu-code OUTPUT_VARIABLE supported)
  set(oldest 75)
  if(supported MATCHES "sm_70")
    set(oldest 70)
  endif()
  set(flags -gencode=arch=compute_${oldest},code=compute_${oldest})
  foreach(architecture ${F90CUDA_KERNEL_ARCHITECTURES})
    if(architecture GREATER_EQUAL oldest)
      list(APPEND flags -gencode=arch=compute_${oldest},code=sm_${architecture})
    endif()
  endforeach()
  set(F90CUDA_GENCODE_FLAGS ${flags} CACHE INTERNAL "")
endfunction()
if(NVCC)
  f90cuda_choose_architectures()
endif()

# f90cuda_device_code(TARGET NAME): compiles NAME.cu, of the current folder, into TARGET as the variable
# f90cuda::NAMEModule. Without nvcc the module is empty.
function(f90cuda_device_code target name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name}_module)
  if(NVCC)
    add_custom_command(OUTPUT ${stem}.fatbin
      COMMAND ${NVCC} -std=c++20 -fatbin ${F90CUDA_GENCODE_FLAGS} -Wno-deprecated-gpu-targets
              -I${PROJECT_SOURCE_DIR}/runtime/include -I${PROJECT_SOURCE_DIR}
              $<$<BOOL:${F90CUDA_WERROR}>:--Werror=all-warnings> -MD -MF ${stem}.d
              -o ${stem}.fatbin ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu
      DEPENDS ${name}.cu DEPFILE ${stem}.d COMMAND_EXPAND_LISTS VERBATIM)
    set_source_files_properties(${stem}.cpp PROPERTIES OBJECT_DEPENDS ${stem}.fatbin)
    set(IMAGE ${stem}.fatbin)
  endif()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module.cpp.in ${stem}.cpp @ONLY)
  target_sources(${target} PRIVATE ${stem}.cpp)
endfunction()
