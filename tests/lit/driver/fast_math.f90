! Kernels use the SIMD maths functions that gfortran does, and -ffast-math leaves them their parentheses.
! UNSUPPORTED: sanitizers
! RUN: %compare %s --flags '-O3 -freciprocal-math'
! RUN: %f90cuda --no-gpu -O2 -ffast-math %s -o %t && env F90CUDA_TARGET=cpu %t | grep ' 0.0000000000000000 *$'
! RUN: gfortran -Ofast -c %s -o %t.theirs.o
! RUN: %f90cuda --no-gpu -O0 -c %s -o %t.kernels.o
! RUN: nm %t.theirs.o | not grep '_ZGV.*_tanh' || nm %t.kernels.o | grep '_ZGV.*_tanh'
program fast_math
  real(8) :: x(1000), y(1000), lost(1000), big
  integer :: i
  big = 2d0**(60 + command_argument_count())
  do i = 1, 1000
    x(i) = i*1d-3 ! parallel
  end do
  y = tanh(x)/big ! parallel
  lost = (x + big) - big ! parallel
  print *, y(500), sum(y), sum(lost)
end program
