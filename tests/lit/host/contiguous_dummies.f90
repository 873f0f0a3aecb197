! gfortran passes an associate name to a CONTIGUOUS dummy without a copy, so its columns may be anywhere.
! RUN: %compare %s
module columns
  implicit none
contains
  subroutine shift(x)
    integer, contiguous :: x(:, :)
    integer :: i
    do i = 1, size(x, 1)
      x(i, 2) = x(i, 2) + 3*x(i, 1) ! parallel
    end do
    print *, x(5:7, :)
    x(4, 3) = -1
  end subroutine
end module

program contiguous_dummies
  use columns
  implicit none
  integer :: a(60, 9), i, j
  forall (i=1:60, j=1:9) a(i, j) = i + 100*j
  associate (backwards => a(3:50, 8:2:-3), apart => a(:, ::4))
    call shift(backwards)
    call shift(apart)
  end associate
  call shift(a(:, 2:4))
  print *, sum(a, 1)
end program
