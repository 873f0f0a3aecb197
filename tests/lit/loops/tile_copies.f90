! A device takes away the copy of each tile, along with the tiles.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --explain -c %s -o %t.o 2>&1 | FileCheck %s
program tile_copies
  implicit none
  integer :: n, side, i
  integer, allocatable :: a(:, :), b(:, :), c(:, :)
  n = 48 + command_argument_count()
  a = reshape([(mod(7*i, 11), i=1, n*n)], [n, n])
  b = transpose(a) + 1
  c = 0*a
  do side = 8, 16, 8
    call product(side)
  end do
  print *, sum(c), c(3, 40)
contains
  subroutine product(side)
    integer :: side, tile(0:side - 1, side), i, j, k, j0, k0
    ! CHECK: :[[@LINE+1]]:5: remark: loop runs in parallel over 'j', 'i'
    do j0 = 1, n, side
      do k0 = 1, n, side
        tile = b(k0:k0 + side - 1, j0:j0 + side - 1) ! parallel
        do j = j0, min(j0 + side - 1, n)
          do k = k0, min(k0 + side, n + 1) - 1
            do i = 1, n
              c(i, j) = c(i, j) + a(i, k)*tile(k - k0, j - j0 + 1)
            end do
          end do
        end do
      end do
    end do
  end subroutine
end program
