! Sizes that are untrue, placeholders under guards, and stores that leave gaps.
! RUN: %compare %s
subroutine clip(n, x, length)
  real(8) :: x(length)
  do i = 1, n
    if (i > 1 .or. n < 0) then
      if (x(i) > 5) x(i) = 5 ! parallel
    end if
  end do
end subroutine

subroutine checked(n, x, length)
  real(8) :: x(length)
  do i = 1, n
    if (x(i) < 0) stop 'negative'
    x(i) = x(i) + i ! parallel
  end do
end subroutine

subroutine blend(n, x, extra, both)
  real(8) :: x(n), extra(n, 1000)
  logical :: both
  do i = 1, n
    x(i) = x(i) + 1 ! parallel
    if (both) extra(i, 2) = x(i)
  end do
end subroutine

subroutine flat(n, a)
  real(8) :: a(50, 40)
  do i = 1, n
    a(i, 1) = a(i, 1) + 1
  end do
end subroutine

subroutine gaps(m, n, ld, a)
  real(8), intent(out) :: a(ld, n)
  do j = 1, n ! parallel
    do i = 1, m
      a(i, j) = i - j
      a(i, j) = 2*a(i, j)
    end do
  end do
end subroutine

program declarations
  real(8), allocatable :: x(:), y(:), token(:)
  allocate (x(2000), y(4000), token(1))
  call refill
  call clip(2000, x, 100)
  call show
  call checked(2000, x, 1500)
  call show
  call blend(2000, x, token, .false.)
  call blend(2000, x, y, .true.)
  call show
  call flat(2000, x)
  call show
  call gaps(49, 40, 50, x)
  call show
  do i = 1, 2000, 2
    x(i) = 1 ! parallel
  end do
  call show
  do i = 1, 2000
    y(i) = x(i) ! parallel
    x(i) = 2
  end do
  call show
contains
  subroutine refill
    x(1) = 1
    do i = 2, 2000
      x(i) = mod(7*x(i - 1) + 3, 23d0) ! serial: dependence
    end do
    y = 3
  end subroutine

  subroutine show
    print *, sum(x), x(1950), x(2000), sum(y)
    call refill
  end subroutine
end program
