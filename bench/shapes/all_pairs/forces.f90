module forces
  implicit none
  type :: totals
    real(8) :: energy = 0, virial = 0
    logical :: too_close = .false.
  contains
    procedure :: add
    generic :: operator(+) => add
  end type
contains
  function add(left, right) result(both)
    class(totals), intent(in) :: left, right
    type(totals) :: both
    both = totals(left%energy + right%energy, left%virial + right%virial, left%too_close .or. right%too_close)
  end function

  ! Soft spheres of radius 1, in a periodic box.
  subroutine repel(box, place, force, total)
    real(8), intent(in) :: box, place(:, :)
    real(8), intent(out) :: force(:, :)
    type(totals), intent(out) :: total
    real(8) :: apart(3), push(3), distance
    integer :: i, j
    force = 0
    do i = 1, size(place, 2) - 1
      do j = i + 1, size(place, 2)
        apart = place(:, i) - place(:, j)
        apart = apart - box*anint(apart/box)
        if (sum(apart**2) >= 4) cycle
        distance = sqrt(sum(apart**2))
        push = apart*(2 - distance)/distance
        total = total + totals((2 - distance)**2/2, dot_product(push, apart), distance < 0.1d0)
        force(:, i) = force(:, i) + push
        force(:, j) = force(:, j) - push
      end do
    end do
  end subroutine
end module
