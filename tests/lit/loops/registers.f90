! A device's thread keeps the elements of its recurrences in registers.
! RUN: %compare %s
program registers
  implicit none
  integer, parameter :: n = 40, lines = 1500
  integer :: a(lines, 3, 0:n + 2), b(lines, 0:n), c(lines, 4, 0:n + 2), i, k, m, none
  none = command_argument_count()
  a = reshape([(mod(7*i, 101), i=1, size(a))], shape(a))
  b = reshape([(mod(3*i, 103), i=1, size(b))], shape(b))
  c = reshape([(mod(5*i, 107), i=1, size(c))], shape(c))
  do i = 1, lines
    ! Each element is stored on three trips.
    do k = 0, n - none
      do m = 1, 3
        a(i, m, k) = mod(a(i, m, k)*c(i, m, k), 1009) ! parallel
        a(i, m, k + 1) = mod(a(i, m, k + 1) + a(i, m, k)*c(i, 4, k + 1), 1009)
        if (c(i, m, k) > 50) a(i, m, k + 2) = a(i, m, k + 2) + 1
        a(i, m, k + 2) = mod(a(i, m, k + 2) + a(i, m, k), 1009)
      end do
    end do
    ! Two trips share an element of b, and c has a gap in its recurrence.
    do k = n, 2, -1
      b(i, k/2) = mod(2*b(i, k/2) + k, 1009)
      do m = 1, 4
        c(i, m, k) = mod(c(i, m, k) + c(i, m, k + 2) + a(i, 1, k), 1009)
      end do
    end do
    ! No trips.
    do k = 1, none
      b(i, k) = b(i, k - 1)*b(i, k)
    end do
  end do
  print *, sum(a), sum(b), sum(c), a(9, 2, n + 2), c(7, 3, 2)
end program
