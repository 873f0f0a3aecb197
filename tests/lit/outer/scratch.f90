! Scratch whose subscripts prove nothing at first sight.
! RUN: %compare %s
module shapes
  implicit none
contains
  subroutine fold(v, pitch, lanes)
    integer :: pitch, lanes, v(pitch, 6), l, t
    do t = 2, 6
      do l = 1, lanes
        v(l, t) = mod(v(l, t) + 3*v(l, t - 1), 97)
      end do
    end do
  end subroutine
end module

program scratch
  use shapes
  implicit none
  integer, parameter :: n = 2000
  integer :: flat(64), stack(0:40), speed(3), answer(n, 3), pitch, lanes, top, node, total, i, j, k
  pitch = 5 + command_argument_count()
  lanes = pitch - 1
  do j = 1, n
    do k = 1, 6 ! parallel
      do i = 1, lanes
        flat(i + pitch*(k - 1)) = i + j*k
      end do
    end do
    call fold(flat, pitch, lanes)
    do i = 1, lanes
      answer(j, 1) = flat(i + 5*pitch)
    end do
  end do
  print *, sum(answer(:, 1))

  total = 0
  do j = 1, n
    top = 0 ! parallel
    stack(0) = mod(j, 50) + 1
    do while (top >= 0)
      node = stack(top)
      top = top - 1
      total = total + node
      if (node < 4) cycle
      stack(top + 1) = node/2
      stack(top + 2) = node/3
      top = top + 2
    end do
  end do
  print *, total

  speed = [5, 7, 9]
  do k = 1, 3
    do j = 1, n
      if (pitch == 5 .and. k == 2) speed(2) = mod(j, 12)
      answer(j, k) = speed(k)*mod(j, 5) ! parallel
    end do
  end do
  print *, sum(answer), speed
end program
