! RUN: %compare --foreign %S/Inputs/digests.f90 %s
program control
  use digests
  implicit none
  integer, parameter :: n = 200
  integer :: a(n), i, j, k
  integer(1) :: small
  character(12) :: scheme
  do i = 1, n
    k = i ! parallel
    a(i) = 0
    do while (k /= 1)
      k = merge(k/2, 3*k + 1, mod(k, 2) == 0)
      a(i) = a(i) + 1
    end do
    select case (a(i))
    case (:3, 100:)
      cycle
    case default
      a(i) = -a(i)
    case (10:20, 22)
      a(i) = 2*a(i)
    end select
    select case (i > 50)
    case (.true.)
      a(i) = a(i) + 1
    end select
  end do
  call show('select', a)
  outer: do i = 1, n
    small = 0
    search: do j = i, 1, -3 ! parallel
      do small = 118, 124, 2
        if (mod(j + small, 29) == 0) exit search
        if (mod(j*small, 97) == 1) cycle outer
      end do
    end do search
    named: block
      if (j < 5) exit named
      a(i) = j + small
    end block named
  end do outer
  call show('exits', a)
  do 30 i = 1, n
    k = 0 ! parallel
10  k = k + 7
    if (k < i) go to 10
    go to (11, 12), mod(i, 4)
    k = k + 1
11  k = 2*k
12  if (k - 100) 20, 30, 21
20  k = -k
21  do 22 j = 1, 2
22  a(i) = a(i) + k*j
30 continue
  call show('jumps', a)
  print *, i
  scheme = 'upwind'
  do i = 1, n
    if (trim(scheme) /= 'central') a(i) = a(i) + i ! parallel
    select case (scheme)
    case ('up', 'central')
      a(i) = 0
    case ('upwind ')
      a(i) = 3*a(i)
    end select
  end do
  do i = 1, n
    if (is_up(scheme)) a(i) = a(i) + 1
  end do
  call show('texts', a)
contains
  logical function is_up(start)
    character(2), intent(in) :: start
    is_up = start == 'up'
  end function
end program
