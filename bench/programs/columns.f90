! Weather-model column physics: a recurrence in the outermost loop, then a tridiagonal solve per
! column with work arrays of run-time size. Arguments: n levels steps
module physics
  use harness, only: dp
  implicit none
contains
  elemental real(dp) function saturation(t)
    real(dp), intent(in) :: t
    saturation = 6.1d0*exp(17.6d0*(t - 273.15d0)/(t - 30))
  end function

  subroutine hydrostatic(t, p)
    real(dp), intent(in) :: t(:, :, :)
    real(dp), intent(out) :: p(:, :, :)
    integer :: i, j, k
    p(:, :, 1) = 1000
    do k = 2, size(t, 3)
      do j = 1, size(t, 2)
        do i = 1, size(t, 1)
          p(i, j, k) = p(i, j, k - 1)*(1 - 4/t(i, j, k))
        end do
      end do
    end do
  end subroutine

  subroutine solve(levels, off, diagonal, x)
    integer, intent(in) :: levels
    real(dp), intent(in) :: off
    real(dp), intent(inout) :: diagonal(levels), x(levels)
    integer :: k
    do k = 2, levels
      diagonal(k) = diagonal(k) - off*off/diagonal(k - 1)
      x(k) = x(k) - off*x(k - 1)/diagonal(k - 1)
    end do
    x(levels) = x(levels)/diagonal(levels)
    do k = levels - 1, 1, -1
      x(k) = (x(k) - off*x(k + 1))/diagonal(k)
    end do
  end subroutine

  subroutine mix(nx, ny, levels, t, p)
    integer, intent(in) :: nx, ny, levels
    real(dp), intent(inout) :: t(nx, ny, levels)
    real(dp), intent(in) :: p(nx, ny, *)
    real(dp) :: diagonal(levels), x(levels)
    integer :: i, j
    do j = 1, ny
      do i = 1, nx
        x = t(i, j, :)
        diagonal = 1.2d0 + 1d-3*saturation(x)/p(i, j, 1:levels)
        diagonal(1) = diagonal(1) - 0.1d0
        diagonal(levels) = diagonal(levels) - 0.1d0
        call solve(levels, -0.1d0, diagonal, x)
        if (x(1) < 0) stop 'negative temperature'
        t(i, j, :) = x
      end do
    end do
  end subroutine
end module

program columns
  use harness
  use physics
  implicit none
  real(dp), allocatable :: t(:, :, :), p(:, :, :)
  real(dp) :: start
  integer :: n, levels, steps, step, i, j, k
  n = argument(1); levels = argument(2); steps = argument(3)
  allocate (t(n, n, levels), p(n, n, levels))
  forall (i=1:n, j=1:n, k=1:levels) t(i, j, k) = 290 - 0.5d0*k + mod(i + 3*j, 11)
  start = now()
  do step = 1, steps
    call hydrostatic(t, p)
    call mix(n, n, levels, t, p)
  end do
  call report('columns', 40d0*n*n*levels*steps, 'GB/s', start)
  print *, 'temperature', sum(t)/size(t), maxval(sum(t, dim=3))
  print *, 'top', minval(p(:, :, levels))
end program
