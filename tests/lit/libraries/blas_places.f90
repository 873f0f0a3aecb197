! BLAS calls in PURE procedures, conditions, implied DOs and beside other functions.
! REQUIRES: lapack
! RUN: %compare %s --flags '-O3 -lblas'
module m
  interface
    pure real(8) function ddot(n,x,i,y,j)
      integer, intent(in) :: n,i,j
      real(8), intent(in) :: x(*), y(*)
    end function
    pure subroutine dscal(n,a,x,i)
      integer, intent(in) :: n,i
      real(8), intent(in) :: a
      real(8), intent(inout) :: x(*)
    end subroutine
  end interface
  type t
    real(8), allocatable :: v(:,:)
  end type
contains
  pure real(8) function f(x,o)
    real(8), intent(in) :: x(:)
    real(8), intent(in), optional :: o(:)
    real(8) :: w(size(x))
    w = 2*x
    call dscal(size(x), 3d0, w, 1)
    f = ddot(size(x), x, 1, w, 1)
    if (present(o)) f = f + ddot(2, o, 1, o(2:), 1)
  end function
  subroutine s(c)
    class(t) :: c
    c%v = c%v + 1 ! parallel
    associate (v => c%v)
      call dscal(10, 2d0, v(3,2), 1)
    end associate
    c%v = c%v + 1 ! parallel
    do concurrent (i=1:3)
      call dscal(10, 2d0, c%v(:,i), 1)
    end do
    c%v = c%v + 1 ! parallel
    do while (ddot(10, c%v, 1, c%v, 1) < 1d5)
      c%v = c%v*2
    end do
    if (c%v(1,1) < 0) then
    else if (ddot(2000, c%v(1,2), 1, c%v, 1) > 0) then
      c%v = c%v + 1
    end if
    print *, [(ddot(1000, c%v(1,i), 1, c%v, 1), i=1,3)]
    c%v = c%v + 1 ! parallel
    c%v(5,1) = ddot(1000, c%v(:,2), 1, c%v(:,3), 1) + f(c%v(:,1))
    c%v = c%v + 1 ! parallel
    c%v(6,1) = ddot(1000, c%v(:,2), 1, c%v(:,3), 1)
    c%v = c%v + 1 ! parallel
  end subroutine
end module
use m
type(t) :: c
allocate(c%v(1000,3), source=1d0)
call s(c)
print *, f(c%v(:,1)), f(c%v(1,:), c%v(:,2)), sum(c%v)
end
