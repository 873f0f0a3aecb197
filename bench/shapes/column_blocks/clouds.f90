! Condensation and rain in one block of columns, as many loops over the block at each level.
subroutine clouds(width, levels, pressure, heat, vapour, water, rain)
  implicit none
  integer, intent(in) :: width, levels
  real(8), intent(in) :: pressure(width, levels)
  real(8), intent(inout) :: heat(width, levels), vapour(width, levels), water(width, levels, 3)
  real(8), intent(out) :: rain(width)
  real(8), parameter :: fall_speed(3) = [0.01d0, 0.1d0, 0.4d0]
  real(8) :: saturated(width, levels), condensed(width), moved(width, 3, 3), flux(width, 3), leaving(width)
  integer :: i, level, kind, other

  do level = 1, levels
    do i = 1, width
      saturated(i, level) = 380*exp(17.3d0*(heat(i, level) - 273)/(heat(i, level) - 36))/pressure(i, level)
    end do
  end do
  flux = 0
  do level = 1, levels
    moved = 0
    do i = 1, width
      condensed(i) = max(0.3d0*(vapour(i, level) - saturated(i, level)), -water(i, level, 1))
      vapour(i, level) = vapour(i, level) - condensed(i)
      heat(i, level) = heat(i, level) + 2500*condensed(i)
    end do
    water(:, level, 1) = water(:, level, 1) + condensed
    do kind = 1, 2
      do i = 1, width
        if (water(i, level, kind) > 0) then
          moved(i, kind + 1, kind) = 0.2d0*water(i, level, kind)*(1 - exp(-1d3*water(i, level, kind)))
        end if
      end do
    end do
    do kind = 1, 3
      do other = 1, 3
        do i = 1, width
          water(i, level, kind) = water(i, level, kind) + moved(i, kind, other) - moved(i, other, kind)
        end do
      end do
    end do
    do kind = 1, 3
      leaving = fall_speed(kind)*water(:, level, kind)
      water(:, level, kind) = water(:, level, kind) + flux(:, kind) - leaving
      flux(:, kind) = leaving
    end do
  end do
  rain = sum(flux, dim=2)
end subroutine
