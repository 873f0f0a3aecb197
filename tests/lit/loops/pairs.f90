! What an inner loop reads on every trip but one is loaded before it, and only if the loop would load it.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --emit=%t -c %s -o %t.o
! RUN: FileCheck %s < %t/pairs.cu
program pairs
  implicit none
  integer :: x(3, 304), weight(304), force(304), field(304, 9), n, i, j
  forall (i=1:3, j=1:304) x(i, j) = mod(i*j*j, 31)
  weight = [(mod(i, 5), i=1, 304)]
  do n = 304, 0, -101
    call interact(n, x, weight, force)
    print *, force(::50)
  end do
  ! Rows that are whole cache lines long, entered part of the way along one.
  field = 1
  do j = 2, 8 ! parallel
    do i = 4, 301
      field(i, j) = weight(i - 1) + j
    end do
  end do
  print *, sum(field), field(3:4, 2), field(301:302, 8)
contains
  subroutine interact(n, x, weight, force)
    integer :: n, x(3, 304), weight(304), force(304), i, j, d(3), s
    ! CHECK: xOwn(component) = x(
    ! CHECK: weightOwn = weight(
    do i = 1, 304 ! parallel
      s = 0
      do j = 1, n
        if (j == i) cycle
        d = x(:, j) - x(:, i)
        s = mod(3*s + weight(i)*sum(d*d), 10007)
      end do
      force(i) = s
    end do
  end subroutine
end program
