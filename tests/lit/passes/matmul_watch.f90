! A MATMUL in a loop is watched for overflow unless gfortran writes it out, and so adds in the same order.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -O2 -c --emit=. %s
! RUN: FileCheck %s < matmul_watch.cpp
! RUN: %f90cuda --no-gpu -O0 -c --emit=. %s
! RUN: FileCheck %s --check-prefix=UNOPTIMISED < matmul_watch.cpp

! CHECK-NOT: productAtMost
! CHECK: std::int32_t Launch_small
! UNOPTIMISED: productAtMost
! UNOPTIMISED: std::int32_t Launch_small
subroutine small(d, u, r, count)
  integer :: count, k
  real(8) :: d(8, 8), u(8, 8, count), r(8, 8, count)
  do k = 1, count
    r(:, :, k) = matmul(d, u(:, :, k)) + matmul(u(:, :, k), transpose(d))
  end do
end subroutine

! CHECK: productAtMost
! CHECK: std::int32_t Launch_transposed
subroutine transposed(d, u, r, count)
  integer :: count, k
  real(8) :: d(8, 8), u(8, count), r(8, count)
  do k = 1, count
    r(:, k) = matmul(transpose(d), u(:, k))
  end do
end subroutine
