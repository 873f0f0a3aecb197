! Stores through a list run in parallel while its entries differ.
! RUN: %compare %s
module surface
  implicit none
contains
  subroutine warm(heat, soil, active, count)
    integer :: heat(:), soil(:, :), active(:), count, f, k, c
    do f = 1, count
      c = active(f) ! parallel
      if (c > 0) heat(c) = mod(3*heat(c) + f, 1009)
    end do
    do k = 1, size(soil, 2)
      do f = 1, count - 1
        soil(active(f), k) = mod(2*soil(active(f), k) + f + k, 1009) ! parallel
      end do
    end do
  end subroutine
end module

program lists
  use surface
  implicit none
  integer, parameter :: n = 3000
  integer :: heat(n), soil(n, 3), active(1000), f, pass
  heat = 1
  soil = 2
  do f = 1, 1000
    active(f) = 1 + mod(7*f, n)
  end do
  active(1000) = 0
  do pass = 1, 3
    call warm(heat, soil, active, 1000)
    print *, sum(heat), sum(soil)
    active(17) = active(900) + 1 - pass
  end do
  do f = 2, 999
    heat(active(f)) = mod(heat(active(f - 1)) + f, 1009) ! serial: dependence
  end do
  print *, sum(heat)
end program
