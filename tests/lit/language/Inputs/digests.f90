! Prints one number for an array, which depends on the order of its elements.
module digests
  implicit none
  interface show
    module procedure show_integers, show_reals
  end interface
contains
  impure elemental subroutine mix(total, item)
    integer(8), intent(inout) :: total
    integer(8), intent(in) :: item
    total = modulo(31*total + modulo(item, 1000000007_8), 1000000007_8)
  end subroutine

  subroutine show_integers(label, values)
    character(*), intent(in) :: label
    integer, intent(in) :: values(:)
    integer(8) :: total
    integer :: i
    total = 0
    do i = 1, size(values)
      call mix(total, int(values(i), 8))
    end do
    print *, label, size(values), total
  end subroutine

  subroutine show_reals(label, values)
    character(*), intent(in) :: label
    real(8), intent(in) :: values(:)
    integer :: i
    print *, label, size(values), sum([(values(i)*(1 + mod(i, 17)), i = 1, size(values))])
  end subroutine
end module
