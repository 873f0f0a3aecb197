! Boundary work stays with its data, and an array that is stored before it is read is not sent to the device.
! RUN: %compare %s
! MOVES-AT-MOST: 4000
program boundaries
  implicit none
  integer, parameter :: n = 80
  real(8), allocatable :: u(:, :), v(:, :), w(:, :)
  integer :: i, j, step
  allocate (u(n, n), v(n, n), w(n, n))
  do j = 1, n
    do i = 1, n
      u(i, j) = mod(i*j, 7) ! parallel
      if (u(i, j) > 3) then
        v(i, j) = 1
      else
        v(i, j) = u(i, j)
      end if
      w(i, j) = v(i, j)
      w(i, j) = w(i, j) + u(i, j)
    end do
  end do
  do step = 1, 20
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + w(i, j))/5 ! parallel
      end do
    end do
    do j = 2, n - 1
      v(1, j) = v(n - 1, j) ! parallel
      v(n, j) = v(2, j)
    end do
    v(:, 1) = v(:, 2) ! parallel
    do i = 2, n
      v(i, n) = (v(i - 1, n) + v(i, n - 1))/2
    end do
    v(1, 1) = v(2, 2)
    v(n, n) = -v(n - 1, n - 1)
    u = v ! parallel
  end do
  print *, sum(u), u(1, 1), u(n/2, n)
end program
