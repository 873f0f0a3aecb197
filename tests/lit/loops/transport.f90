! A sweep in any direction, whose fluxes pass through a scalar, a row and a plane.
! RUN: %compare %s
module transport
  implicit none
  integer, parameter :: p = 1009
contains
  subroutine sweep(flux, leak, nx, ny, nz, di, dj, dk, lost)
    integer :: nx, ny, nz, di, dj, dk, flux(nx, ny, nz), leak(nx, nz), lost
    integer :: west, south(nx), below(nx, ny), cell, i, j, k, i0, i1, j0, j1, k0, k1
    i0 = merge(1, nx, di > 0); i1 = nx + 1 - i0
    j0 = merge(1, ny, dj > 0); j1 = ny + 1 - j0
    k0 = merge(1, nz, dk > 0); k1 = nz + 1 - k0
    below = 3
    do k = k0, k1, dk
      do i = i0, i1, di
        south(i) = i + k
      end do
      do j = j0, j1, dj
        west = j
        do i = i0, i1, di
          cell = mod(flux(i, j, k) + west + 2*south(i) + 3*below(i, j), p) ! parallel
          west = mod(2*cell + west, p)
          south(i) = mod(cell + south(i), p)
          below(i, j) = mod(5*cell + below(i, j), p)
          flux(i, j, k) = cell
        end do
        lost = lost + west
      end do
      do i = i0, i1, di
        leak(i, k) = leak(i, k) + south(i)
      end do
    end do
  end subroutine

  ! The flux goes on from the end of one row to the start of the next.
  subroutine snake(a, n, m)
    integer :: n, m, a(n, 0:m), west, i, j
    west = 1
    do j = 1, m
      a(1, j) = a(1, j) + 1
      do i = 1, n
        west = mod(3*west + a(i, j - 1), p) ! serial: carried-scalar
        a(i, j) = west
      end do
    end do
  end subroutine
end module

program octants
  use transport
  implicit none
  integer, parameter :: nx = 37, ny = 20, nz = 19
  integer :: flux(nx, ny, nz), leak(nx, nz), lost, octant, i
  flux = reshape([(mod(7*i, 101), i=1, size(flux))], shape(flux))
  leak = 0
  lost = 0
  do octant = 0, 7
    call sweep(flux, leak, nx, ny, nz, 1 - 2*ibits(octant, 0, 1), 1 - 2*ibits(octant, 1, 1), 1 - 2*ibits(octant, 2, 1), lost)
    print *, sum(flux), sum(leak), lost
  end do
  call sweep(flux, leak, nx, ny, nz, 2, 1, 1, lost)
  call snake(flux, nx, ny)
  print *, sum(flux), lost
end program
