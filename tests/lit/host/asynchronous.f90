! Regions may use an ASYNCHRONOUS array, even around the part that a READ is still filling.
! RUN: %compare %s --flags '-O2 -pthread'
program pending
  implicit none
  integer, parameter :: n = 400
  integer, allocatable, asynchronous :: a(:, :)
  integer :: unit, i, turn
  allocate (a(n, 3))
  do turn = 1, 2
    open (newunit=unit, status='scratch', form='unformatted', asynchronous='yes')
    write (unit) [(i*turn, i=1, n)]
    rewind (unit)
    a = 1 ! parallel
    read (unit, asynchronous='yes') a(:, 2)
    a(:, 1:3:2) = a(:, 1:3:2) + 5 ! parallel
    close (unit)
    print *, sum(a)
  end do
end program
