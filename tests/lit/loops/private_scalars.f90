! Scalars that each iteration owns, and every way in which their last values can still be used.
! RUN: %compare %s
program private_scalars
  implicit none
  type holder
    integer, pointer :: value
  end type
  integer, parameter :: n = 500
  integer :: a(n), b(n), i, k, t, u, last, round, seen_inside, named, depth
  integer, target :: pointed
  logical :: found
  type(holder) :: h
  a = [(mod(37*i, 101), i=1, n)]
  last = -1
  found = .false.
  do i = n, 1, -3
    t = a(i) + 1 ! parallel
    if (t > 95) last = i
    if (t == 1000) found = .true.
    b(i) = t
  end do
  print *, 'last values', i, t, last, found
  do i = 1, n
    if (a(i) > 50) t = 2*a(i) ! parallel
    b(i) = 1
    if (a(i) > 50) b(i) = t
  end do
  print *, 'set and used under one test', t, sum(b)
  do depth = 2, 0, -2
    u = 9
    do i = 1, n ! parallel
      do k = 1, depth
        u = a(i)*k
      end do
      b(i) = u
    end do
    print *, 'set by an inner loop', u, k, sum(b)
  end do
  do i = 1, n
    do k = 1, mod(a(i), 3)
      u = a(i)*k
    end do
    b(i) = u ! serial
  end do
  print *, 'not always set', sum(b)
  do i = 1, n
    seen_inside = a(i) ! parallel
    b(i) = seen_inside
  end do
  call report
  associate (alias => named)
    do i = 1, n
      named = a(i) + 2 ! parallel
      b(i) = named
    end do
    print *, 'associated', alias
  end associate
  h%value => pointed
  do i = 1, n
    h%value = a(i) + 3
    b(i) = h%value
  end do
  print *, 'through a pointer component', pointed
  t = 0
  round = 0
10 print *, 'after a jump back', t
  round = round + 1
  do i = 1, n
    t = a(i) + round ! parallel
    b(i) = t
  end do
  if (round < 3) go to 10
  call remember(1)
  call remember(2)
contains
  subroutine report
    print *, 'host association', seen_inside
  end subroutine

  subroutine remember(offset)
    integer, intent(in) :: offset
    integer :: kept = 0, j
    print *, 'saved', kept
    do j = 1, n
      kept = a(j) + offset ! parallel
      b(j) = kept
    end do
  end subroutine
end program
