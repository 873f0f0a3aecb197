! The launcher counts the trips of inner loops whose bounds and steps are checked in a kernel with an error branch.
! RUN: %compare %s
module strides
  implicit none
contains
  subroutine mix(t, width, columns, step, parts)
    integer, intent(in) :: width, columns, step, parts
    integer, intent(inout) :: t(width, columns)
    integer :: i, j
    do j = 1, columns ! parallel
      do i = 2, width/parts
        t(i, j) = mod(t(i, j) + t(i - 1, j), 1000)
      end do
      do i = 2, mod(width, parts) + 40
        t(i, j) = mod(t(i, j) + 2*t(i - 1, j), 1000)
      end do
      do i = 2, width, step
        t(i, j) = mod(t(i, j) + 3*t(i - 1, j), 1000)
      end do
      if (t(width, j) < 0) then
        print *, 'negative', j
        return
      end if
    end do
  end subroutine
end module

program checked_bounds
  use strides
  implicit none
  integer :: t(100, 3000), parts, i
  t = reshape([(mod(i, 17), i=1, size(t))], shape(t))
  do parts = 1, 3
    if (parts == 3) t(:, 2000) = -1
    call mix(t, 100, 3000, parts, parts)
    print *, sum(t)
  end do
end program
