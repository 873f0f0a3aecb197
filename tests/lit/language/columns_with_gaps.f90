! A structure constructor copies a section with the gaps between its columns, so an allocatable may have some.
! RUN: %compare %s
! RUN: %compare %s --flags '-O0'
module grids
  implicit none
  type grid
    integer, allocatable :: cell(:, :)
  end type
  type(grid), private :: hidden
contains
  subroutine hide(values)
    integer, intent(in) :: values(:, :)
    hidden = grid(values)
  end subroutine
  pure integer function column_sum(j)
    integer, intent(in) :: j
    column_sum = sum(hidden%cell(:, j))
  end function
  subroutine weigh(cell)
    integer, allocatable, intent(inout) :: cell(:, :)
    integer :: i, j
    do j = 1, size(cell, 2)
      do i = 1, size(cell, 1)
        cell(i, j) = cell(i, j)*i + j
      end do
    end do
  end subroutine
  pure recursive function inner(values, depth) result(cell)
    integer, intent(in) :: values(:, :), depth
    integer, allocatable :: cell(:, :)
    type(grid) :: made
    made = grid(values(2:, :))
    call move_alloc(made%cell, cell)
    if (depth > 0) cell = inner(values, depth - 1)
  end function
end module

program columns_with_gaps
  use grids
  implicit none
  integer, parameter :: n = 70
  integer :: whole(n, n + 1), sums(n), i, j
  integer, allocatable :: moved(:, :), twin(:, :)
  integer, pointer, contiguous :: view(:, :)
  type(grid), target :: g, copy, patches(8)
  do j = 1, n + 1
    do i = 1, n
      whole(i, j) = mod(i*j + i, 17) ! parallel
    end do
  end do

  g = grid(whole(2:n - 1, 1:n))
  g%cell = g%cell + whole(3:, :n)
  call show(g%cell)
  view => g%cell
  view(:, 2:) = view(:, 2:) - whole(3:, 2:n)
  call show(g%cell)

  ! These copies run where the data is, while some is on a device.
  whole = whole + 1 ! parallel
  copy = g
  call show(copy%cell)
  call move_alloc(g%cell, moved)
  call weigh(moved)
  call show(moved)
  twin = 2*inner(whole, 0) ! device
  call show(twin)

  call hide(whole(5:, :n))
  do j = 1, n
    sums(j) = column_sum(j)
  end do
  print *, sums(2), sums(n)

  do i = 1, size(patches)
    patches(i) = grid(whole(:9, :9) + i)
  end do
  patches(3) = grid(whole(:9, :9))
  do i = 1, size(patches)
    patches(i)%cell = patches(i)%cell*i + 1
  end do
  call show(patches(3)%cell)

  g = grid(whole(:, 1:n - 1:2))
  print *, sum(g%cell), maxloc(g%cell(:, 4))
  g = grid(whole(2:, :) + 0)
  g%cell = 3*g%cell ! parallel
  call show(g%cell)
contains
  subroutine show(cell)
    integer, intent(in) :: cell(:, :)
    print *, cell(2, 2), cell(3, 7), cell(size(cell, 1), size(cell, 2))
  end subroutine
end program
