subroutine physics(used, width, levels, water, rain)
  implicit none
  integer :: used, width, levels, water(width, levels), rain(width)
  integer :: flux(width, 0:levels), excess(width), limit(3), i, k, kind
  limit = [20, 12, 25]
  flux(:, 0) = 0
  do k = 1, levels
    kind = 1 + mod(k, 3)
    do i = 1, used
      excess(i) = max(water(i, k) + flux(i, k - 1) - limit(kind), 0)
    end do
    if (k > 1) water(1:used, k - 1) = water(1:used, k - 1) + excess(1:used)/4
    do i = 1, used
      flux(i, k) = excess(i)/2
      water(i, k) = water(i, k) - flux(i, k)
    end do
  end do
  rain(1:used) = flux(1:used, levels)
end subroutine
