! Scratch whose bounds an inner loop looks up, as for the bands of a spectrum.
! RUN: %compare %s
program bands
  implicit none
  integer, parameter :: n = 500, points = 64
  integer :: depth(n, points), limits(2, n), work(points), layers(n), i, k, g, first, last
  depth = 1
  do i = 1, n
    layers(i) = mod(i, 4)
    limits(:, i) = [1 + mod(i, 9), 40 + mod(i, 20)]
  end do
  do i = 1, n
    do k = 1, layers(i)
      first = limits(1, i) + k ! parallel
      last = limits(2, i)
      call interpolate(i + k, last - first + 1, work(first:last))
      do g = first, last
        depth(i, g) = depth(i, g) + work(g)
      end do
    end do
  end do
  print *, sum(depth)
  block
    integer :: stale(points)
    stale = 5
    do i = 1, n
      do k = 1, layers(i)
        first = limits(1, i) + k ! serial: dependence
        last = limits(2, i)
        call interpolate(i + k, last - first + 1, stale(first:last))
        first = first - 1
        do g = first, last
          depth(i, g) = depth(i, g) + stale(g)
        end do
      end do
    end do
  end block
  print *, sum(depth)
contains
  pure subroutine interpolate(seed, count, values)
    integer, intent(in) :: seed, count
    integer, intent(out) :: values(:)
    integer :: p
    do p = 1, count
      values(p) = mod(seed*p, 17)
    end do
  end subroutine
end program
