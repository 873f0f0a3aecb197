! C code may set traps, or read the flags: from an object, a shared library, or a program linked with -static.
! UNSUPPORTED: sanitizers
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %f90cuda --no-gpu -O2 -c %s %S/Inputs/guarded_loops.f90
! RUN: gcc -c %S/Inputs/fenv.c -o traps.o && gcc -DREADS_FLAGS -fPIC -c %S/Inputs/fenv.c -o flags.o
! RUN: gcc -shared flags.o -o libflags.so -lm
! DEFINE: %{link} = %f90cuda fenv_from_c.o guarded_loops.o -o program
! DEFINE: %{run} = env F90CUDA_TARGET=sim F90CUDA_PROFILE=1 ./program 2>&1 | FileCheck %s --check-prefix
! RUN: %{link} traps.o && %{run} TRAPS
! RUN: %{link} traps.o -static && %{run} TRAPS
! RUN: %{link} flags.o && %{run} FLAGS
! RUN: %{link} flags.o -static && %{run} FLAGS
! RUN: %{link} -L. -lflags -Wl,-rpath,%t && %{run} FLAGS
! TRAPS-DAG: result 37
! TRAPS-DAG: a floating-point trap or rounding mode is set
! TRAPS-DAG: sim: F90CUDA_TARGET says so
! FLAGS-DAG: result 0
! FLAGS-DAG: the program may read the floating-point exception flags
program fenv_from_c
  implicit none
  real(8) :: a(1000), b(1000), c(1000)
  integer, external :: after
  integer :: seen
  a = 1
  b = 2
  b(77) = 0
  call before()
  call divide_where_possible(a, b, c, 1000)
  seen = after()
  print '(a, i0)', 'result ', seen
end program
