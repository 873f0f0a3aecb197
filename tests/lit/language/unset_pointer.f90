! A pointer that the loop does not use may have any descriptor. This one keeps that of a strided section.
! RUN: %compare %s
program unset_pointer
  implicit none
  integer, target :: a(40, 40), b(40, 40)
  integer, pointer, contiguous :: extra(:, :)
  integer :: i, j
  logical :: hasExtra
  a = 1
  b = 2
  call aim(extra, b(:20, :))
  hasExtra = command_argument_count() > 0
  do j = 1, 40
    do i = 1, 20
      a(i, j) = a(i, j) + i ! parallel
      if (hasExtra) a(i, j) = a(i, j) + extra(i, j)
    end do
  end do
  print *, sum(a)
contains
  subroutine aim(view, part)
    integer, pointer :: view(:, :)
    integer, target :: part(:, :)
    view => part
  end subroutine
end program
