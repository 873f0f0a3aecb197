! Particles sorted into the cells of a periodic unit box, as a linked list for each cell.
module cells
  implicit none
  integer, allocatable :: first(:, :, :), next(:), home(:, :)
contains
  subroutine sort(place, across)
    real(8), intent(in) :: place(:, :)
    integer, intent(in) :: across
    integer :: i
    if (.not. allocated(next)) then
      allocate (first(0:across - 1, 0:across - 1, 0:across - 1), next(size(place, 2)), home(3, size(place, 2)))
    end if
    first = 0
    do i = 1, size(place, 2)
      home(:, i) = modulo(floor(place(:, i)*across), across)
      next(i) = first(home(1, i), home(2, i), home(3, i))
      first(home(1, i), home(2, i), home(3, i)) = i
    end do
  end subroutine

  ! The later particles in this one's cell and in those around it. Zeros fill the rest of the list.
  function neighbours(i) result(list)
    integer, intent(in) :: i
    integer :: list(size(next)/16), cell(3), offset, found, j
    list = 0
    found = 0
    do offset = 0, 26
      cell = modulo(home(:, i) + mod([offset, offset/3, offset/9], 3) - 1, size(first, 1))
      j = first(cell(1), cell(2), cell(3))
      do while (j > i)
        found = found + 1
        if (found == size(list)) error stop 'too many neighbours'
        list(found) = j
        j = next(j)
      end do
    end do
  end function
end module
