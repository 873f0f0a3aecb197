! Sweeps run by diagonals, and give the very numbers of the serial order.
! RUN: %compare %s
module sweeps
  implicit none
  integer, parameter :: p = 10007
contains
  subroutine five_point(u, n, m, change)
    integer :: n, m, u(0:n + 1, 0:m + 1), change, i, j, new
    change = 0
    do j = 1, m
      do i = 1, n
        new = mod(u(i - 1, j) + 2*u(i + 1, j) + 3*u(i, j - 1) + 5*u(i, j + 1), p) ! parallel
        change = max(change, abs(new - u(i, j)))
        u(i, j) = new
      end do
    end do
    change = change + i + j
  end subroutine

  subroutine nine_point_backwards(u, n, m)
    integer :: n, m, u(0:n + 1, 0:m + 1), i, j, weight
    do j = m, 1, -1
      weight = 1 + mod(j, 3)
      do i = n, 1, -1
        u(i, j) = mod(u(i + 1, j) + weight*u(i - 1, j + 1) + 3*u(i + 1, j - 1) + 7*u(i - 1, j - 1), p) ! parallel
      end do
    end do
  end subroutine

  subroutine corners(v)
    integer :: v(0:, 0:, 0:), i, j, k
    do k = 1, ubound(v, 3) - 1
      do j = 1, ubound(v, 2) - 1
        do i = 1, ubound(v, 1) - 1
          v(i, j, k) = mod(v(i - 1, j, k) + 2*v(i + 1, j + 1, k - 1) + 3*v(i + 1, j - 1, k) + v(i - 1, j - 1, k + 1), p) ! parallel
        end do
      end do
    end do
  end subroutine

  ! No skew is steep enough for a neighbour that lies a whole row back.
  subroutine mirrored(u, n, m)
    integer :: n, m, u(0:n + 1, 0:m + 1), i, j
    do j = 1, m
      do i = 1, n
        u(i, j) = mod(u(i - 1, j) + u(n + 1 - i, j - 1)**2, p) ! serial: dependence
      end do
    end do
  end subroutine
end module

module planes
  implicit none
  integer, parameter :: nx = 37, ny = 41, nz = 35
  integer :: w(2, 0:nx + 1, 0:ny + 1, 0:nz + 1), factor(2, 2, nx, ny)
contains
  subroutine prepare(k)
    integer :: k, i, j, m
    do j = 1, ny
      do i = 1, nx
        do m = 1, 2
          factor(m, 1, i, j) = mod(w(m, i, j, k + 1) + i, 7)
          factor(m, 2, i, j) = mod(k + j + m, 5)
        end do
      end do
    end do
  end subroutine

  subroutine solve(k)
    integer :: k, i, j, m, t(2)
    do j = ny, 1, -1
      do i = nx, 1, -1
        do m = 1, 2
          t(m) = factor(m, 1, i, j)*w(1, i + 1, j, k) + factor(m, 2, i, j)*w(2, i, j + 1, k)
        end do
        w(:, i, j, k) = mod(w(:, i, j, k) + t(2:1:-1), 1009)
      end do
    end do
  end subroutine
end module

program wavefronts
  use sweeps
  use planes
  implicit none
  integer, parameter :: n = 300, m = 170
  integer :: u(0:n + 1, 0:m + 1), v(0:40, 0:35, 0:34), i, k, change
  u = reshape([(mod(7*i, 101), i=1, size(u))], shape(u))
  v = reshape([(mod(5*i, 103), i=1, size(v))], shape(v))
  w = reshape([(mod(3*i, 107), i=1, size(w))], shape(w))
  call five_point(u, n, m, change)
  call nine_point_backwards(u, n, m)
  call mirrored(u, n, m)
  call corners(v)
  do k = nz, 1, -1
    call prepare(k) ! parallel
    call solve(k)
  end do
  print *, change, sum(u), u(n, m), sum(v), v(39, 34, 33), sum(w), sum(factor), k
end program
