! Batches that only add to totals, each with a buffer that a recurrence fills.
! RUN: %compare %s
! LAUNCHES-AT-MOST: 2
program batches
  implicit none
  integer :: buffer(70000), tally(-1:9), batch, seed, i
  integer(8) :: total
  tally = 5
  total = 0
  do batch = 1, 40
    seed = batch ! parallel
    do i = 1, size(buffer)
      seed = mod(75*seed + 74, 65537)
      buffer(i) = seed
    end do
    do i = 2, size(buffer), 2
      tally(mod(buffer(i), 9)) = tally(mod(buffer(i), 9)) + 1
      total = total + buffer(i - 1)
    end do
  end do
  print *, tally, total
end program
