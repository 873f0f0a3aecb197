! Work arrays that each iteration owns.
! RUN: %compare %s
subroutine smooth(m, n, a, work)
  integer :: a(m, n), work(*)
  do j = 1, n ! parallel
    do i = 1, m
      work(i) = a(i, j) + j
    end do
    do i = 2, m
      a(i, j) = work(i) - work(i - 1)
    end do
  end do
end subroutine

subroutine understated(m, n, a, work, length)
  integer :: a(m, n), work(length)
  do j = 1, n ! parallel
    do i = 1, m
      work(i) = mod(a(i, j)*3, 101)
    end do
    do i = 1, m
      a(i, j) = work(m + 1 - i)
    end do
  end do
end subroutine

! The second round fills less than it uses, and so reads what the first left.
subroutine shrinking(m, n, a)
  integer :: a(m, n), work(m), filled, round
  do round = 0, 1
    filled = m - 5*round
    do j = 1, n ! parallel
      do i = 1, filled
        work(i) = a(i, j) + 1
      end do
      do i = 1, m
        a(i, j) = work(m + 1 - i)
      end do
    end do
  end do
end subroutine

subroutine iterate(m, n, a)
  integer :: a(m, n), next(3), roomy(200000), round
  do j = 1, n ! parallel
    do round = 1, 50
      if (a(1, j) == 0) exit
      do k = 1, 3
        next(k) = a(k, j)/2
      end do
      a(1:3, j) = next
      if (sum(next) < 4) exit
    end do
  end do
  do j = 1, n ! parallel
    do i = 1, m
      roomy(i) = a(i, j) + i
    end do
    a(:, j) = roomy(m:1:-1)
  end do
end subroutine

program private_arrays
  integer, parameter :: m = 37, n = 70
  integer :: a(m, n), work(m + 3), small(4)
  a = reshape([(mod(i*i, 101), i=1, m*n)], [m, n])
  work = -1
  call smooth(m, n, a, work)
  print *, work
  call understated(m, n, a, work, 20)
  print *, work
  call shrinking(m, n, a)
  call show
  call iterate(m, n, a)
  call show
  do j = 1, n ! parallel
    small = a(1:4, j)
    if (small(1) > 20) small(2) = 0
    a(5, j) = sum(small)
  end do
  print *, small
  do j = 1, n
    small(1 + mod(j, 4)) = a(1, j) ! serial: dependence
    a(6, j) = sum(small)
  end do
  do j = 1, n ! serial: dependence
    do k = 1, 4
      if (a(k, j) > 40) exit
      small(k) = j
    end do
    a(7, j) = small(3)
  end do
  call show
contains
  subroutine show
    print *, sum(a*reshape(mod([(i, i=1, m*n)], 29), [m, n]))
  end subroutine
end program
