! A pointer beside its target, and TRANSFER between arrays.
! RUN: %compare %s
program other_names
  implicit none
  integer, parameter :: n = 2000
  integer, target :: a(n), b(n)
  integer, pointer :: view(:)
  complex :: z(n/2)
  real :: parts(n)
  integer :: i, pass
  a = [(mod(i, 9), i=1, n)]
  b = 1
  view => a
  do pass = 1, 2
    do i = 1, n
      view(i) = view(i) + 1 ! parallel
      a(i) = 2*a(i) + view(i)
    end do
    call turn(view, b)
  end do
  parts = a
  z = transfer(parts, z) ! parallel
  z = z*(0, 1)
  parts = transfer(z, parts) ! parallel
  b = transfer(parts, b, n) ! parallel
  print *, sum(a), sum(parts), z(7), b(5), iparity(b)
contains
  subroutine turn(pointer, target)
    integer, pointer :: pointer(:)
    integer, target :: target(:)
    pointer => target
  end subroutine
end program
