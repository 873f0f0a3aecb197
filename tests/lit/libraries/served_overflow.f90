! Sums that overflow in some orders are left to the user's library. NaNs in what a routine ignores do not count.
! REQUIRES: lapack, fftw
! RUN: %compare %s --flags '-O2 -I/usr/include -llapack -lblas -lfftw3'
! RUN: %f90cuda --no-gpu -O2 -I/usr/include %s -llapack -lblas -lfftw3 -o %t
! RUN: env F90CUDA_TARGET=sim F90CUDA_PROFILE=1 %t 2>&1 | FileCheck %s
! Each runs on the device with small numbers, and then on the host with large ones.
! CHECK-DAG: {{ 1 +0 +0 +1 +ddot}}
! CHECK-DAG: {{ 1 +0 +0 +2 +dgemv}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dgbmv}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dsbmv}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dsymv}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dsyrk}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dger}}
! CHECK-DAG: {{ 1 +0 +0 +1 +cgemm}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dtrsv}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dposv}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dgesv}}
! CHECK-DAG: {{ 1 +0 +0 +1 +dfftw_execute_dft_r2c}}
program served_overflow
  use, intrinsic :: ieee_arithmetic, only: ieee_value, ieee_quiet_nan
  implicit none
  include 'fftw3.f'
  integer, parameter :: n = 64
  real(8) :: a(n, n), c(n, n), x(n), y(n), padded(n + 2), nan, large
  complex :: p(n, n), q(n, n), r(n, n)
  real(8), external :: ddot
  integer(8) :: plan
  integer :: pivots(n), info, pass, j
  nan = ieee_value(nan, ieee_quiet_nan)
  call dfftw_plan_dft_r2c_1d(plan, n, padded, padded, FFTW_ESTIMATE)
  do pass = 1, 2
    large = merge(2d0, huge(large), pass == 1)
    call fill
    x(31:34) = large*[1, 1, -1, -1]
    print *, ddot(n, x, 1, y, 1)
    padded = [x, nan, nan]
    call dfftw_execute_dft_r2c(plan, padded, padded)
    print *, padded(1), padded(n + 1)

    call fill
    a(7, 31:34) = large*[1, 1, -1, -1]
    do j = pass, 2
      call dgemv('n', n, n, 1d0, a, n, x, 1, 0d0, y, 1)
    end do
    print *, y(6:7)
    call dsyrk('l', 'n', n, n, 1d0, a, n, 0d0, c, n)
    print *, c(8, 7)
    a(8, 1) = nan
    call dsymv('u', n, 1d0, a, n, x, 1, 0d0, y, 1)
    print *, y(6:8)

    call fill
    a(1, 1) = nan
    a(3, n) = nan
    a(2, n) = large
    a(3, n - 1) = large
    call dgbmv('n', n, n, 1, 1, 1d0, a, n, x, 1, 0d0, y, 1)
    print *, y(1), y(n)
    call fill
    a(2, n) = nan
    a(1:2, 1) = large
    call dsbmv('l', n, 1, 1d0, a, n, x, 1, 0d0, y, 1)
    print *, y(1), y(n)

    call fill
    x = 1d-3
    y = 4
    call dger(n, n, large, x, 1, y, 1, c, n)
    print *, c(5, 5)
    p = 1
    q = 1
    q(31:34, 2) = cmplx(0, merge(2., huge(1.), pass == 1)*[1, 1, -1, -1])
    call cgemm('n', 'n', n, n, n, (1., 0.), p, n, q, n, (0., 0.), r, n)
    print *, r(3, 1:2)

    call fill
    x(1:2) = large*[1, -1]
    a(1, 2) = nan
    call dtrsv('l', 'n', 'u', n, a, n, x, 1)
    print *, x(1:3)
    y(1:2) = large*[1, -1]
    call dposv('l', n, 1, a, n, y, n, info)
    print *, info, y(1:2)
    call fill
    y(1:2) = large*[1, -1]
    call dgesv(n, 1, a, n, pivots, y, n, info)
    print *, info, y(1:2)
  end do
contains
  subroutine fill
    integer :: i, j
    do j = 1, n ! parallel
      do i = 1, n
        a(i, j) = merge(2*n, 1, i == j)
      end do
    end do
    c = 0
    x = 1
    y = 1
  end subroutine
end program
