! Lehmer's generator, which is a recurrence.
subroutine draw(state, values, count)
  implicit none
  integer(8), intent(inout) :: state
  integer, intent(in) :: count
  real(8), intent(out) :: values(count)
  integer :: i
  do i = 1, count
    state = mod(state*48271, 2147483647_8)
    values(i) = state/2147483647d0
  end do
end subroutine
