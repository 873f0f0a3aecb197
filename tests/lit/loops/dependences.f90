! Dependences at fixed distances, and at distances that only a run can tell.
! RUN: %compare %s
module kernels
  implicit none
contains
  subroutine show(label, a)
    character(*), intent(in) :: label
    integer, intent(in) :: a(:)
    integer(8) :: hash
    integer :: i
    hash = 0
    do i = 1, size(a)
      hash = mod(31*hash + a(i), 1000003_8) ! serial: carried-scalar
    end do
    print *, label, hash
  end subroutine

  subroutine copy_along(a, n, offset)
    integer :: a(*), n, offset, i
    do i = 1, n
      a(i + offset) = a(i) + 1 ! parallel
    end do
  end subroutine

  subroutine fold(a, n, gap)
    integer :: a(*), n, gap, i
    do i = 1, n - gap, 2*gap
      a(i) = mod(a(i) + 3*a(i + gap), 1009) ! parallel
    end do
  end subroutine

  subroutine smear(a, first, last, step, gap)
    integer :: a(*), first, last, step, gap, i
    do i = first, last, step
      a(i + gap) = mod(a(i) + 3*a(i + gap), 1009)
    end do
  end subroutine
end module

program dependences
  use kernels
  implicit none
  integer, parameter :: n = 600
  integer :: a(2*n), i, k, swap
  a = [(mod(i*i, 101), i=1, 2*n)]
  do i = 2, n
    a(i) = mod(2*a(i - 1) + 1, 1009) ! serial: dependence
  end do
  do i = 1, n
    a(i) = a(i + 1) + i ! parallel
  end do
  do i = 1, n
    a(i + n - 1) = a(i) + 2 ! serial: dependence
  end do
  do i = 1, n
    a(i/2 + 1) = i ! serial: dependence
  end do
  do i = 1, n
    a(i) = a(n/2) + 1 ! parallel
  end do
  call show('carried', a)
  do i = 1, n
    a(i + n) = a(i) + i ! parallel
  end do
  do i = 1, n
    a(2*i) = a(2*i - 1) + i ! parallel
  end do
  do i = 2*n - 1, 2, -3
    a(i) = a(i - 1) + a(i + 1) ! parallel
  end do
  do i = 1, n
    swap = a(i) ! parallel
    a(i) = a(2*n + 1 - i)
    a(2*n + 1 - i) = swap
  end do
  k = 77 + command_argument_count()
  do i = 1, n
    if (i /= k) a(i) = a(i) - a(k) ! parallel
  end do
  call show('apart', a)
  call copy_along(a, n, n)
  call copy_along(a, n, n - 1)
  call copy_along(a, n, 0)
  call copy_along(a, n, 1)
  call copy_along(a, 0, 1)
  call show('offsets', a)
  do k = 0, 10
    call fold(a, 2*n, 2**k)
  end do
  call smear(a, 1, n, 3, 6)
  call smear(a, 1, n, 3, 4)
  call smear(a, n, 9, -4, -8)
  call smear(a, n, 9, -4, -7)
  call show('steps', a)
end program
