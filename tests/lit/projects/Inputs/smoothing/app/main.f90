! The arrays hold 80,000 bytes, and need not move once, unless the files fail to share them.
! MOVES-AT-MOST: 100000
program main
  use field, only: start, smooth, level
  use weights, only: weight
  implicit none
  integer :: step, i, total
  call start(10000)
  do step = 1, 20
    call smooth()
    level(step) = level(step + 1)
  end do
  total = 0
  do i = 1, size(level)
    total = total + weight(i)*level(i) ! parallel
  end do
  print *, total, level(5000)
end program
