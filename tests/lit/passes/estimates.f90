! Guesses at trips do not multiply up in the launcher's estimate of the work.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit=. %s
! RUN: FileCheck %s < estimates.cpp

! CHECK-LABEL: std::int32_t Launch_nested_guesses
! CHECK: iCount{{[0-9]+}} = jCount{{[0-9]+}} * interval::typicalTrips
! CHECK: kCount{{[0-9]+}} = iCount{{[0-9]+}} * 0.25
subroutine nested_guesses(a, rows, columns, n)
  integer :: n, rows(n), columns(n), i, j, k
  real :: a(64, 64, n)
  do j = 1, n
    do i = 1, rows(j)
      do k = 1, columns(j)
        a(k, i, j) = 0
      end do
    end do
  end do
end subroutine

! CHECK-LABEL: std::int32_t Launch_sub_steps
! CHECK: stepCount{{[0-9]+}} = jCount{{[0-9]+}} * 0.125
subroutine sub_steps(a, steps, n)
  integer :: n, steps(n), i, j, step
  real :: a(n, n)
  do j = 1, n
    do step = 1, steps(j)
      do i = 2, n
        a(i, j) = a(i, j) + a(i - 1, j)
      end do
    end do
  end do
end subroutine

! gfortran shifts in place, so only our side pays for the second pass.
! CHECK-LABEL: std::int32_t Launch_shift
! CHECK: work.testBytes += 16 *
subroutine shift(a, n)
  integer :: n
  real(8) :: a(n, n)
  a(2:, :n - 1) = a(:n - 1, 2:) + a(:n - 1, :n - 1)
end subroutine

! CHECK-LABEL: std::int32_t Launch_both_sides
! CHECK-NOT: work.testBytes
subroutine both_sides(a, n)
  integer :: n
  real(8) :: a(n)
  a(2:n - 1) = a(:n - 2) + a(3:)
end subroutine

! libgfortran's blocked product is far quicker than loops.
! CHECK-LABEL: std::int32_t Launch_products
! CHECK: work.kernelOperations +=
! CHECK-NEXT: work.operations += 0.25 *
subroutine products(a, b, c, n, count)
  integer :: n, count, k
  real(8) :: a(n, n, count), b(n, n, count), c(n, n, count)
  do k = 1, count
    c(:, :, k) = matmul(a(:, :, k), b(:, :, k))
  end do
end subroutine

! Only the kernels make a pass to count, and scan the counts.
! CHECK-LABEL: std::int32_t Launch_compacts
! CHECK: Read
! CHECK-NOT: work.{{(bytes|operations)}} +=
! CHECK: work.testBytes += 24 *
! CHECK-NEXT: work.kernelOperations +=
subroutine compacts(a, b, n, kept)
  integer :: n, kept, i
  real(8) :: a(n), b(n)
  do i = 1, n
    if (a(i) > 0) then
      kept = kept + 1
      b(kept) = a(i)
    end if
  end do
end subroutine
