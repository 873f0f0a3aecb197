! Threads follow a matrix through memory, whatever the vectors beside it do.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit-passes=. %s
! RUN: cat matrix_rows.*[0-9]-choose-schedule.txt | FileCheck %s
subroutine matrix_times_vector(a, x, y)
  integer :: a(:, :), x(:), y(:)
  ! CHECK: schedule: rows, {{.*}}uniform, adjacent
  y = matmul(a, x)
end subroutine

subroutine weighted_columns(a, x, y)
  real(8) :: a(:, :), x(:), y(:)
  integer :: j, k
  ! CHECK: schedule: rows, sharing k
  ! CHECK-NOT: adjacent
  do j = 1, size(a, 2)
    y(j) = 0
    do k = 1, size(a, 1)
      y(j) = y(j) + (a(k, j) - x(j))*x(j)
    end do
  end do
end subroutine
