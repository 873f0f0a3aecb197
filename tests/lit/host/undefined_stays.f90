! Work arrays whose interiors alone are filled cost no upload, and nor does an element of an array of C pointers.
! RUN: %compare %s
! MOVES-AT-MOST: 1000
module smoothing
  use iso_c_binding
  implicit none
contains
  subroutine smooth(u, handle)
    integer :: u(:, :)
    type(c_ptr), intent(in) :: handle
    integer :: across(0:size(u, 1) + 1, size(u, 2)), status
    integer, allocatable :: down(:, :)
    integer, pointer :: total(:, :)
    if (c_associated(handle)) return
    allocate (down(-3:size(u, 1), size(u, 2)), stat=status)
    allocate (total(size(u, 1) + 5, size(u, 2)))
    across(1:size(u, 1), :) = u + 1 ! parallel
    down(1:, :) = 2*u ! parallel
    total(:size(u, 1), :) = across(1:size(u, 1), :) + down(1:, :) ! parallel
    u = mod(total(:size(u, 1), :), 1013) ! parallel
    deallocate (total)
  end subroutine
end module

program work_arrays
  use smoothing
  implicit none
  integer, allocatable :: u(:, :)
  type(c_ptr) :: handles(2, 2)
  integer :: step
  handles = c_null_ptr
  allocate (u(100, 80))
  u = 1
  do step = 1, 10
    call smooth(u, handles(1 + mod(step, 2), 2))
  end do
  print *, sum(u)
end program
