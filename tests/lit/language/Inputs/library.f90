module library
  implicit none
  private
  public :: scaled, hidden, counted, factor, prepare
  integer, parameter :: steps(3) = [1, 10, 100]
  integer, allocatable :: factor(:)
  integer :: secret = 1
contains
  subroutine prepare()
    factor = [2, 3]
    secret = 5
  end subroutine
  integer function scaled(k)
    integer, intent(in) :: k
    scaled = helper(k)*factor(1 + mod(k, 2))
  end function
  integer function helper(k)
    integer, intent(in) :: k
    helper = k + steps(1 + mod(k, 3))
  end function
  integer function hidden(k)
    integer, intent(in) :: k
    hidden = k + secret
  end function
  integer function counted()
    integer, save :: calls = 0
    calls = calls + 1
    counted = calls
  end function
end module
