! Narrow blocks of columns, the last of them partial, go to an external procedure. A device gets one kernel.
! RUN: %compare %s %S/Inputs/physics.f90
! LAUNCHES-AT-MOST: 8
program blocks
  implicit none
  integer, allocatable :: water(:, :, :), rain(:, :)
  integer :: width, levels, columns, first, block, done(2), i, k
  width = 16 + command_argument_count()
  levels = 30
  columns = 200*width - 5
  allocate (water(width, levels, 200), rain(width, 200))
  do concurrent(i=1:width, k=1:levels, block=1:200)
    water(i, k, block) = mod(i*k + block, 29)
  end do
  done = 0
  do first = 1, columns, width
    block = (first - 1)/width + 1 ! parallel
    rain(:, block) = -1
    call physics(min(width, columns - first + 1), width, levels, water(:, :, block), rain(:, block))
    done(1) = done(1) + 1
  end do
  print *, sum(water), sum(rain), rain(width, 200), done, first
end program
