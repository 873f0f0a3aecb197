#include "modulus.inc"
module field
  use weights, only: weight, fill
  implicit none
  private
  public :: start, smooth, level
  integer, allocatable :: level(:), next(:)
contains
  subroutine start(n)
    integer, intent(in) :: n
    allocate (level(n), next(n))
    call fill(level)
  end subroutine

  subroutine smooth()
    integer :: i, n
    n = size(level)
    do i = 2, n - 1
      next(i) = mod(level(i - 1) + weight(i)*level(i) + level(i + 1), MODULUS) ! parallel
    end do
    level(2:n - 1) = next(2:n - 1)
  end subroutine
end module
