! What only gfortran accepts costs no more than the procedure that holds it.
! RUN: %compare %s --flags '-std=legacy'
module quirks
  implicit none
  integer :: table(1000)
contains
  subroutine real_subscript(place)
    real :: place
    table(6) = 0
    table(place) = -table(place)
  end subroutine

  subroutine past_the_bound()
    integer :: first(1), rest(3)
    common /block/ first, rest
    if (table(1) == -1) first(3) = 0
    table(3) = table(4) + 1
  end subroutine

  subroutine fill()
    integer :: i
    intrinsic :: iargc, max
    integer, intrinsic :: irand
    integer :: offset
    offset = max(iargc(), min(irand(1), 0))
    do i = 1, 1000
      table(i) = 3*i + offset ! parallel
    end do
  end subroutine
end module

program salvage
  use quirks
  implicit none
  integer :: i
  call fill()
  call real_subscript(2.0)
  call past_the_bound()
  do i = 1, 1000
    table(i) = table(i) + i ! parallel
  end do
  print *, table(1:6), sum(table)
end program
