module tables
  implicit none
  private
  public :: set_up, looked_up
  integer :: offset, weights(0:2)
  integer, allocatable :: table(:)
contains
  subroutine set_up(n)
    integer, intent(in) :: n
    integer :: i
    if (allocated(table)) deallocate (table)
    allocate (table(-1:n))
    do i = -1, n
      table(i) = i*i
    end do
    offset = n
    weights = [2, n, 5]
  end subroutine

  integer function looked_up(k)
    integer, intent(in) :: k
    looked_up = table(mod(k, ubound(table, 1)) - 1)*weights(mod(k, 3)) + offset
  end function
end module
