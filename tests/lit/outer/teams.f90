! A few long iterations, which pass through stages in work arrays, as the lines of a transform do.
! RUN: %compare %s
module stages
  implicit none
  integer, parameter :: widest = 17, longest = 64
  integer :: spare(widest, longest), flat(widest*longest)
contains
  ! With `lag` 1, it reads a column of `spare` that only an earlier call has stored.
  subroutine butterflies(v, pitch, lanes, n, levels, lag)
    integer :: pitch, lanes, n, levels, lag, v(pitch, n), level, span, group, k, l
    span = 1
    do level = 1, levels
      do group = 0, n/(2*span) - 1
        do k = 1, span
          do l = 1, lanes
            spare(l, 2*group*span + k) = mod(v(l, group*span + k) + v(l, group*span + k + n/2), 1009)
            spare(l, (2*group + 1)*span + k) = mod(3*v(l, group*span + k) + level, 1009)
          end do
        end do
      end do
      do k = 1, n
        do l = 1, lanes
          v(l, k) = spare(l, k + lag)
        end do
      end do
      span = 2*span
    end do
  end subroutine

  subroutine in_blocks(x, m, n, planes, levels, wide)
    integer :: m, n, planes, levels, wide, x(m + 1, n, planes), k, first, last
    do k = 1, planes
      do first = 1, m, wide
        last = first + wide - 1
        if (last > m) last = m
        call butterflies(x(first, 1, k), m + 1, last - first + 1, n, levels, 0) ! parallel
      end do
    end do
  end subroutine

  subroutine through_a_copy(x, y, m, rows, n, levels, wide, lag)
    integer :: m, rows, n, levels, wide, lag, x(m + 1, rows, n), y((m + 1)*rows*n), k, first, last, i, j, pitch
    pitch = wide + 1
    do k = 1, rows
      do first = 1, m, wide
        last = min(first + wide - 1, m) ! parallel
        do i = 1, n
          do j = first, last
            flat(j - first + 1 + pitch*(i - 1)) = x(j, k, i)
          end do
        end do
        call butterflies(flat, pitch, last - first + 1, n, levels, lag)
        do i = 0, n - 1
          do j = first, last
            y(j + (m + 1)*(k - 1 + rows*i)) = flat(j - first + 1 + pitch*i)
          end do
        end do
      end do
    end do
  end subroutine
end module

program teams
  use stages
  implicit none
  integer :: a(49, 32, 32), b(49, 32, 32), wide, i
  a = reshape([(mod(7*i, 1013), i=1, size(a))], shape(a))
  b = 0
  spare = 5
  wide = 16 + command_argument_count()
  call in_blocks(a, 48, 32, 32, 5, wide)
  call show(a)
  call in_blocks(a, 48, 32, 32, 5, wide - 3)
  call show(a)
  call through_a_copy(a, b, 48, 32, 32, 5, wide, 0)
  call show(b)
  call through_a_copy(b, b, 48, 32, 32, 5, wide, 0)
  call show(b)
  call through_a_copy(b(2, 1, 1), b, 48, 32, 16, 4, wide, 0)
  call show(b)
  call through_a_copy(a, b, 48, 32, 16, 4, wide, 1)
  call show(b)
  call through_a_copy(a, a, 48, 32, 32, 5, wide - 3, 0)
  call show(a)
contains
  subroutine show(v)
    integer :: v(49*32*32)
    print *, sum([(mod(i*v(i), 997), i=1, size(v))]), sum(spare), sum(flat)
  end subroutine
end program
