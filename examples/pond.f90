! Ink spreads in a pond. docs/tutorial.md makes this program fast, one step at a time.
program pond
  implicit none
  real(8), allocatable :: ink(:, :), next(:, :)
  integer :: n, steps, i, j, step

  read *, n, steps
  allocate (ink(0:n + 1, 0:n + 1), next(n, n))
  ink = 0
  ink(n/4:n/2, n/4:n/2) = 1
  open (10, file='trace.txt')
  open (11, file='latest.dat', form='unformatted')

  do step = 1, steps
    do j = 1, n
      do i = 1, n
        next(i, j) = (ink(i - 1, j) + ink(i + 1, j) + ink(i, j - 1) + ink(i, j + 1))/4
        if (i == n/2 .and. j == n/2) write (10, *) step, next(i, j)
      end do
    end do
    ink(1:n, 1:n) = next
    write (11) ink
    rewind (11)
  end do

  print '(a, i0)', 'dark cells: ', count(ink > 0.5d0)
end program
