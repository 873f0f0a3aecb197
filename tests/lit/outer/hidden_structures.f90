! Callees use structures and pointers of a module, and PRIVATE components, which the loop's procedure cannot name.
! RUN: %compare %S/Inputs/structures.f90 %s
program hidden
  use structures
  implicit none
  integer, parameter :: n = 5000
  integer, external :: from_elsewhere
  type(grid_type) :: grids(2)
  type(fine_grid_type), allocatable :: fine
  integer :: a(n), i, pass
  allocate (fine)
  do pass = 1, 2
    call set_up(pass + 1)
    do i = 1, n
      a(i) = from_modules(i) ! parallel
    end do
    print *, sum(a)
    do i = 1, n
      a(i) = a(i) + from_elsewhere(i) ! parallel
    end do
    print *, sum(a)
    call grids(pass)%make(n + pass)
    call fine%make(2*n)
    do i = 1, n
      a(i) = grids(pass)%height(i) + fine%height(i) + fine%fine_height(i) ! parallel
    end do
    print *, sum(a), all_heights(grids(pass))
    do i = 1, n
      call grids(pass)%add_to_total(i) ! parallel
    end do
    print *, grids(pass)%total()
  end do
contains
  pure integer function all_heights(grid)
    type(grid_type), intent(in) :: grid
    integer :: j
    all_heights = 0
    do j = 1, n
      all_heights = all_heights + grid%height(j) ! parallel
    end do
  end function
end program
