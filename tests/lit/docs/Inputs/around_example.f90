! What the examples in docs/remarks.md take for granted.
module routines
  implicit none
  type box
    real, allocatable :: v(:)
    procedure(factorial), pointer, nopass :: rule
  end type
contains
  recursive integer function factorial(k) result(f)
    integer, intent(in) :: k
    f = 1
    if (k > 1) f = k*factorial(k - 1)
  end function

  integer function next_id()
    integer :: id = 0
    id = id + 1
    next_id = id
  end function

  real function bump(v)
    real :: v
    v = v + 1
    bump = v
  end function
end module

subroutine example(a, b, n, x, list, boxes, flag, quad)
  use routines
  implicit none
  integer :: n, i, list(n)
  real :: a(n), b(n), x
  real(16) :: quad(n)
  type(box) :: boxes(n)
  logical, volatile :: flag
  include 'example.inc'
end subroutine
