set(flang_libraries)
foreach(part Semantics Evaluate Parser Support Decimal)
  find_library(FLANG_${part}_LIBRARY Fortran${part} HINTS ${F90CUDA_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
  add_library(flang_${part} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(flang_${part} PROPERTIES IMPORTED_LOCATION ${FLANG_${part}_LIBRARY} INTERFACE_LINK_LIBRARIES llvm)
  list(APPEND flang_libraries flang_${part})
endforeach()
list(JOIN flang_libraries "," flang_libraries)

f90cuda_library(f90cuda_frontend f90cuda_ir)
target_link_libraries(f90cuda_frontend PRIVATE "$<LINK_GROUP:RESCAN,${flang_libraries}>" f90cuda_modfile f90cuda_support llvm quadmath)
# Shared Flang libraries bring the shared LLVM. Put first, it keeps a second copy out of the program.
if(FLANG_Support_LIBRARY MATCHES "\\.so$")
  find_library(LLVM_SHARED_LIBRARY libLLVM.so HINTS ${F90CUDA_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
  target_link_options(f90cuda_frontend INTERFACE -Wl,--push-state,--no-as-needed,${LLVM_SHARED_LIBRARY},--pop-state)
endif()

# See flang/long_data.inc.
set(data_initializer _ZN7Fortran9semantics29AccumulateDataInitializationsERSt3mapIPKNS0_6SymbolENS0_24SymbolDataInitializationESt4lessIS4_ESaISt4pairIKS4_S5_EEERNS_8evaluate18ExpressionAnalyzerERKNS_6parser11DataStmtSetE)
target_link_options(f90cuda_frontend INTERFACE LINKER:--wrap=${data_initializer})

# Optimising this file would double its long compilation, and the time at run time is spent inside Flang.
set_source_files_properties(flang/lower.cpp PROPERTIES COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS "FLANG_LITTLE_ENDIAN=1;DATA_INITIALIZER=\"${data_initializer}\"")

# The intrinsic modules: Flang's, but for the values in which gfortran differs.
set(flang_modules ${F90CUDA_LLVM_DIR}/include/flang)
set(intrinsic_modules ${F90CUDA_PRIVATE_DIR}/intrinsic)
foreach(name __fortran_builtins __fortran_ieee_exceptions ieee_exceptions ieee_features)
  configure_file(${flang_modules}/${name}.mod ${intrinsic_modules}/${name}.mod COPYONLY)
endforeach()
configure_file(intrinsic/iso_fortran_env.f90 ${intrinsic_modules}/iso_fortran_env.mod COPYONLY)
file(READ ${flang_modules}/iso_c_binding.mod c_binding)
string(REGEX REPLACE "(c_int_fast(16|32)_t)=[0-9]+" "\\1=8" c_binding "${c_binding}")
file(GENERATE OUTPUT ${intrinsic_modules}/iso_c_binding.mod CONTENT "${c_binding}")
# gfortran has neither 16-bit real: the procedures for one are dropped, and those for the other serve REAL(16).
file(READ ${flang_modules}/ieee_arithmetic.mod arithmetic)
string(REGEX REPLACE "(private|procedure)::[a-z_0-9]*_a3[_a0-9]*\n" "" arithmetic "${arithmetic}")
string(REGEX REPLACE "interface\nelemental function [a-z_0-9]*_a3[^\n]*\n([^e][^\n]*\n)*end\nend interface\n" ""
                     arithmetic "${arithmetic}")
string(REPLACE "real(2)" "real(16)" arithmetic "${arithmetic}")
file(GENERATE OUTPUT ${intrinsic_modules}/ieee_arithmetic.mod CONTENT "${arithmetic}")

f90cuda_unit_tests(frontend f90cuda_frontend llvm)
if(TARGET frontend_tests)
  target_compile_definitions(frontend_tests PRIVATE INTRINSIC_MODULE_FOLDER="${intrinsic_modules}")
endif()
