! RUN: %compare %s
! RUN: %compare %S/Inputs/failing.f90 --status 3
module checks
  implicit none
contains
  subroutine require(holds, message)
    logical, intent(in) :: holds
    character(*), intent(in) :: message
    if (holds) return
    print *, message
    error stop 2
  end subroutine
  integer function halved(k)
    integer, intent(in) :: k
    if (k < 0) go to 90
    halved = k/2
    return
90  print *, 'negative:', k
    stop 4
  end function
end module

program errors
  use checks
  implicit none
  integer :: a(300), i
  do i = 1, 300
    call require(i*i > 0, 'overflow') ! parallel
    a(i) = halved(i)
    if (a(i) > 1000) error stop 'too large'
  end do
  do i = 1, 300
    if (a(i) < 0) go to 99 ! parallel
    a(i) = a(i) + i
  end do
  print *, sum(a)
  do i = 1, 300
    a(i) = a(i) + 1
    if (a(i) > 400) go to 99
  end do
  print *, 'not reached'
99 print *, 'stopped at', i, sum(a)
  stop
end program
