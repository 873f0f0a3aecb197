! RUN: %compare %s
! Searches stop early on the CPU, wherever the first match is.
program searches
  implicit none
  integer, parameter :: places(*) = [1, 33, 34, 300, 301, 6000, 6001, 150000, 239999, 240000]
  integer, allocatable :: line(:), box(:, :, :)
  integer :: first(400), trips(400), k, j, value
  logical :: seen(400)
  allocate (line(240000), box(300, 20, 40))
  line = 0
  print *, any(line > 0), all(line == 0), findloc(line, 1)
  do k = 1, size(places)
    line = 0
    line(places(k)::7001) = 1
    box = reshape(line, shape(box))
    print *, any(line > 0), all(line == 0), findloc(line, 1), findloc(line, 1, back=.true.) ! parallel
    print *, any(box > 0), all(box == 0), findloc(box, 1), findloc(transpose(box(:, 1, :)), 1) ! parallel
  end do
  do j = 1, 400
    seen(j) = any(line(600*j - 599:600*j) > 0) .neqv. all(box(:, :, 1 + mod(j, 40)) == 0) ! parallel
  end do
  line(::700) = 1
  do j = 1, 400
    first(j) = findloc(line(600*j - 599:600*j), 1, dim=1) ! parallel
  end do
  print *, count(seen), sum(first)
  do k = 1, 2
    do j = 1, 400
      value = j*k ! parallel
      trips(j) = 0
      do while (value > 1)
        value = merge(value/2, 3*value + 1, mod(value, 2) == 0)
        trips(j) = trips(j) + 1
      end do
    end do
    print *, sum(trips)
  end do
end program
