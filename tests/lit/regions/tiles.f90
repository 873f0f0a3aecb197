! Fields behind an array of descriptors, stepped through a driver and a kernel with explicit-shape dummies.
! The limit is less than one field, so nothing moves in the time loop.
! RUN: %compare %s
! MOVES-AT-MOST: 8000
module mesh
  implicit none
  type tile
    integer :: last = 50
    real(8), allocatable :: density(:, :), flux(:, :)
  end type
  type(tile), allocatable :: tiles(:)
contains
  subroutine advect(last, density, flux, wrap)
    integer :: last, j, k, donor
    real(8) :: density(0:last + 1, 0:last + 1), flux(last, last)
    logical :: wrap
    do k = 1, last
      do j = 1, last
        donor = j - 1
        if (density(j, k) > 3) donor = min(j + 1, last + 1)
        flux(j, k) = 0.1d0*(density(donor, k) - density(j, k)) ! parallel
      end do
    end do
    density(1:last, 1:last) = density(1:last, 1:last) + flux ! parallel
    if (wrap) then
      do k = 1, last
        density(0, k) = density(last, k) ! parallel
      end do
    end if
    density(0, 0) = density(1, 1)
  end subroutine
end module

program stepping
  use mesh
  implicit none
  integer :: t, j, k, step
  allocate (tiles(2))
  do t = 1, 2
    allocate (tiles(t)%density(0:51, 0:51), tiles(t)%flux(50, 50))
    do k = 0, tiles(t)%last + 1
      do j = 0, tiles(t)%last + 1
        tiles(t)%density(j, k) = mod(j + t*k, 7) ! parallel
      end do
    end do
  end do
  do step = 1, 10
    do t = 1, 2
      call advect(tiles(t)%last, tiles(t)%density, tiles(t)%flux, t == 1)
    end do
  end do
  print *, sum(tiles(1)%density), sum(tiles(2)%density), tiles(2)%density(0, 0)
end program
