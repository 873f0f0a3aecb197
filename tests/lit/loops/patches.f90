! A device takes a loop over many small patches as one region, if they all have the same bounds.
! RUN: %compare %s
! LAUNCHES-AT-MOST: 150
module mesh
  implicit none
  type block
    integer :: level = 0
    integer, allocatable :: w(:, :)
    integer(1), allocatable :: flags(:)
  end type
  type(block), allocatable, target :: blocks(:)
  type(block), pointer :: current => null()
contains
  subroutine advance(order, count)
    integer :: order(:), count, g, i, j
    do g = 1, count
      current => blocks(order(g))
      do j = 1, 6
        do i = 0, 39
          current%w(i, j) = mod(3*current%w(i, j) + current%flags(1 + mod(i, 3)) + g, 1009)
        end do
      end do
    end do
  end subroutine
end module

program patches
  use mesh
  implicit none
  integer :: order(300), g
  allocate (blocks(0:299))
  do g = 299, 0, -1
    blocks(g)%level = g
    allocate (blocks(g)%w(0:39, 6), source=g)
    allocate (blocks(g)%flags(3), source=int(mod(g, 7), 1))
    order(g + 1) = mod(7*g, 300)
  end do
  call advance(order, 300)
  call advance(order, 250)
  print *, current%level, sum(current%w)
  call advance(order, 0)
  print *, current%level
  ! A patch that is listed twice, and then one with other bounds.
  order(2) = order(1)
  call advance(order, 3)
  deallocate (blocks(0)%w)
  allocate (blocks(0)%w(-1:39, 7), source=5)
  call advance(order, 4)
  print *, sum([(sum(blocks(g)%w), g=0, 299)]), current%level
end program
