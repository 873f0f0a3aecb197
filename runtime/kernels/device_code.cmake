set(F90CUDA_KERNEL_ARCHITECTURES "80;90" CACHE STRING
    "GPUs for which the runtime's own kernels are compiled; others use PTX, which the driver compiles")

# f90cuda_device_code(TARGET NAME): compiles NAME.cu, of the current folder, into TARGET as the variable
# f90cuda::NAMEModule. Without nvcc the module is empty.
function(f90cuda_device_code target name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name}_module)
  if(NVCC)
    set(codes -gencode=arch=compute_75,code=compute_75)
    foreach(architecture ${F90CUDA_KERNEL_ARCHITECTURES})
      list(APPEND codes -gencode=arch=compute_75,code=sm_${architecture})
    endforeach()
    add_custom_command(OUTPUT ${stem}.fatbin
      COMMAND ${NVCC} -std=c++20 -fatbin ${codes} -I${PROJECT_SOURCE_DIR}/runtime/include -I${PROJECT_SOURCE_DIR}
              $<$<BOOL:${F90CUDA_WERROR}>:--Werror=all-warnings> -MD -MF ${stem}.d
              -o ${stem}.fatbin ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu
      DEPENDS ${name}.cu DEPFILE ${stem}.d COMMAND_EXPAND_LISTS VERBATIM)
    set_source_files_properties(${stem}.cpp PROPERTIES OBJECT_DEPENDS ${stem}.fatbin)
    set(IMAGE ${stem}.fatbin)
  endif()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module.cpp.in ${stem}.cpp @ONLY)
  target_sources(${target} PRIVATE ${stem}.cpp)
endfunction()
