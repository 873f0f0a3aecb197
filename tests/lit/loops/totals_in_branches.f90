! Several extrema and a sum side by side, in AVX2 lanes.
! REQUIRES: avx2
! RUN: %compare --flags='-O3 -march=x86-64-v3' %s
program extremes
  implicit none
  real(8), allocatable :: x(:)
  integer :: n, m, i
  n = 100003 + command_argument_count()
  allocate (x(n))
  do i = 1, n
    x(i) = 1000 + mod(i, 10007)*0.03125d0 - mod(i, 613)*0.5d0
  end do
  do m = n - 2, n
    call describe(x(:m))
  end do
contains
  subroutine describe(x)
    real(8) :: x(:), lowest, highest, mean
    lowest = minval(x) ! parallel
    highest = maxval(x)
    mean = sum(x)/size(x)
    print *, lowest, highest, mean, maxloc(x), minloc(x)
  end subroutine
end program
