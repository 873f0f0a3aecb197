! Defined operators, results that are passed on, array expressions as arguments and copies of structures move no array.
! RUN: %compare %s
! MOVES-AT-MOST: 30000
module fields
  implicit none
  type field
    integer :: version = 0
    integer :: extents(2) = 200
    real(8), allocatable :: value(:, :)
  end type
  interface operator(-)
    module procedure minus
  end interface
  interface operator(.scaledby.)
    module procedure scaled
  end interface
contains
  type(field) function minus(a, b) result(c)
    type(field), intent(in) :: a, b
    allocate (c%value, source=a%value)
    c%value = c%value - b%value ! parallel
  end function

  pure type(field) function scaled(a, factors) result(c)
    class(field), intent(in) :: a
    real(8), intent(in) :: factors(:, :)
    allocate (c%value, mold=factors)
    c%value = a%value*factors ! parallel
  end function

  pure function signs(a)
    type(field), intent(in) :: a
    real(8), allocatable :: signs(:, :)
    signs = signs_of(a%value) ! parallel
  end function

  pure function signs_of(x)
    real(8), intent(in) :: x(:, :)
    real(8) :: signs_of(size(x, 1), size(x, 2))
    signs_of = sign(1d0, x)
  end function

  subroutine damp(a)
    class(field), intent(inout) :: a
    real(8) :: old(a%extents(1), a%extents(2))
    old = a%value
    a%value = old/2 ! parallel
  end subroutine
end module

program stays
  use fields
  implicit none
  type(field) :: now, before, older
  integer :: step
  allocate (now%value(200, 200), before%value(200, 200))
  now%value = 3
  before%value = 1
  do step = 1, 10
    older = before
    before = now
    now = (now - older) - (older.scaledby.signs(now))
    now = now.scaledby.(3*signs(before) - 1)
    call damp(now)
  end do
  print *, sum(now%value), sum(before%value)
end program
