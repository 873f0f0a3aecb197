module weights
  implicit none
  private
  public :: weight, fill
contains
  elemental integer function weight(i)
    integer, intent(in) :: i
    weight = 1 + mod(i, 3)
  end function

  subroutine fill(values)
    integer, intent(out) :: values(:)
    integer :: i
    do i = 1, size(values)
      values(i) = mod(7*i, 101) ! parallel
    end do
  end subroutine
end module
