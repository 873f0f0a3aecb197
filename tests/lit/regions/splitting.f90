! How imperfect nests are split for a device.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --explain -c %s -o %t.o 2>&1 | FileCheck %s
program splitting
  implicit none
  integer, parameter :: n = 48
  real(8) :: a(n, n, 8), b(n, n, 8), row(n), scale, dz(8), pull(3, n), total(3)
  integer :: i, j, k
  forall (i=1:n, j=1:n, k=1:8) a(i, j, k) = mod(i + 3*j + 5*k, 11)
  dz = [(k, k=1, 8)]
  b = 0

  ! A scalar that starts an iteration is worked out again in each thread.
  ! CHECK: :[[#@LINE+1]]:3: remark: loop runs in parallel over 'k', 'j', 'i'; it is too small for threads
  do k = 1, 8
    scale = 1/dz(k)
    do j = 1, n
      do i = 1, n
        b(i, j, k) = scale*a(i, j, k) ! parallel
      end do
    end do
  end do

  ! CHECK: :[[#@LINE+1]]:3: remark: loop runs in parallel over 'k', 'j', 'i', as 2 kernels
  do k = 1, 8
    do j = 2, n - 1
      do i = 1, n
        row(i) = a(i, j - 1, k) + a(i, j + 1, k)
      end do
      do i = 2, n - 1
        b(i, j, k) = b(i, j, k) + row(i - 1) - 2*row(i + 1) ! parallel
      end do
    end do
  end do

  ! Short loops alone are no reason to split.
  ! CHECK: :[[#@LINE+2]]:3: remark: loop runs in parallel over 'i'
  ! CHECK-NOT: kernels
  do i = 1, n
    total = 0
    do j = 1, n
      total = total + (a(1:3, j, 1) - a(1:3, i, 2))**2
    end do
    pull(:, i) = total ! parallel
  end do

  ! The last of many stores to one element passes from one part to the next.
  do k = 1, 4
    do j = 1, 10
      do i = 1, n
        b(1, j, k) = a(i, j, k) ! parallel
      end do
    end do
  end do
  print *, sum(b), b(5, 6, 7), sum(pull), pull(2, 9)
end program
