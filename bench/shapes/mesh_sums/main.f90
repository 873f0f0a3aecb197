! Light loops over a mesh: sums scattered along its edges and from sparse rows, and a total beside an update in place.
program mesh_sums
  implicit none
  real(8), allocatable :: level(:), change(:), weight(:)
  integer, allocatable :: ends(:, :), first(:), column(:)
  real(8) :: flux, balance
  integer :: side, steps, nodes, step, i, k

  read *, side, steps
  nodes = side*side
  allocate (level(nodes), change(nodes), ends(2, 2*nodes), first(nodes + 1), column(3*nodes), weight(3*nodes))
  do i = 1, nodes
    level(i) = mod(i, 17)
    ends(:, 2*i - 1) = [i, 1 + mod(i, nodes)]
    ends(:, 2*i) = [i, 1 + mod(i + side - 1, nodes)]
    first(i) = 3*i - 2
    column(3*i - 2:3*i) = 1 + mod([i - 1, i, i + side], nodes)
    weight(3*i - 2:3*i) = [-0.02d0, 0.01d0, 0.01d0]
  end do
  first(nodes + 1) = 3*nodes + 1
  balance = 0
  do step = 1, steps
    change = 0
    do i = 1, 2*nodes
      flux = 0.1d0*(level(ends(2, i)) - level(ends(1, i)))
      change(ends(1, i)) = change(ends(1, i)) + flux
      change(ends(2, i)) = change(ends(2, i)) - flux
    end do
    do i = 1, nodes
      do k = first(i), first(i + 1) - 1
        change(column(k)) = change(column(k)) + weight(k)*level(i)
      end do
    end do
    do i = 1, nodes
      level(i) = level(i) + change(i)
      balance = balance + level(i)*change(i)
    end do
  end do
  print *, balance, level(nodes/2)
end program
