! Sparse sweeps run by levels on a device, which are found again when the pattern changes.
! RUN: %compare %s
! MOVES-AT-MOST: 6000000
module sparse
  implicit none
contains
  subroutine sweep(first, last, step, starts, columns, x)
    integer :: first, last, step, starts(:), columns(:), x(:), row, k, total
    if (step > 0) then
      do row = first, last
        total = x(row)
        do k = starts(row), starts(row + 1) - 1
          total = total + k*x(columns(k))
          total = mod(total, 1009)
        end do
        x(row) = total
      end do
    else
      do row = last, first, -1
        do k = starts(row), starts(row + 1) - 1
          if (columns(k) /= row) x(row) = mod(x(row) + 2*x(columns(k)), 1009)
        end do
      end do
    end if
  end subroutine
end module

program levels
  use sparse
  implicit none
  integer, parameter :: n = 20000
  integer :: starts(n + 1), columns(3*n), x(n), i, pass
  starts = [(3*i - 2, i=1, n + 1)]
  columns = [(1 + mod(7919*i, n), i=1, 3*n)]
  x = [(mod(i, 13), i=1, n)]
  do pass = 1, 6
    call sweep(1, n, 1, starts, columns, x)
    call sweep(1 + pass/5, n, -1, starts, columns, x)
    if (pass == 2) columns = 1 + mod(31*columns, n)
    ! One long chain, which is left to the original code.
    if (pass == 5) columns = [(max(i/3, 1), i=1, 3*n)]
    print *, sum(x), x(n)
  end do
end program
