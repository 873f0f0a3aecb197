module vectors
  implicit none
contains
  function cross(a, b)
    real(8), intent(in) :: a(3), b(3)
    real(8) :: cross(3)
    cross = a([2, 3, 1])*b([3, 1, 2]) - a([3, 1, 2])*b([2, 3, 1])
  end function

  subroutine add_multiple(total, factor, term)
    real(8), intent(inout) :: total(:)
    real(8), intent(in) :: factor, term(:)
    total = total + factor*term
  end subroutine

  ! Its work array has room for far more terms than it is given.
  real(8) function series(x, terms)
    real(8), intent(in) :: x
    integer, intent(in) :: terms
    real(8) :: work(5000)
    integer :: i
    do i = 1, terms
      work(i) = x + i
    end do
    call invert(work, terms)
    series = sum(work(:terms))
  end function

  subroutine invert(values, count)
    integer, intent(in) :: count
    real(8), intent(inout) :: values(count)
    values = 1/values
  end subroutine
end module
