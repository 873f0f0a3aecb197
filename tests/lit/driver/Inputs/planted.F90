! A program that runs well, until a macro plants one obstacle in it.
program planted
  implicit none
  integer, parameter :: n = 700
  real(8) :: u(0:n + 1, 0:n + 1), v(n, n)
  integer :: step, last, i, j
  u = 1
  v = 0; last = n + 1 + command_argument_count()
  open (10, file='/dev/null', form='unformatted')
  do step = 1, 60
    do j = 1, n
      do i = 1, n
        v(i, j) = sin(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
#ifdef PRINTS
        if (i + j == 2) write (10) v(i, j)
#elif defined DEPENDS
        v(1 + mod(i*j, n), 1) = v(i, j)
#elif defined WARNS
        if (u(i, j) < 2 .and. i + j == 2) print *, 'suspect', v(i, j)
#elif defined MAY_DEPEND
        v(i, j) = v(i, j) + v(last - i, last - j)/9
#endif
      end do
    end do
    u(1:n, 1:n) = v
#ifdef READS
    write (10) u
#elif defined CALLS
    call other(step) ! <script>alert("&")</script>
#endif
  end do
  print *, sum(u)
end program
