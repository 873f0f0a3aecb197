! Sums into elements that several iterations share.
! RUN: %compare %s
program scatter
  implicit none
  integer, parameter :: n = 900, nodes = 60
  integer :: from(n), to(n), counts(0:9), pairs(10, 10), latest(nodes), i, j, k, bin
  real(8) :: w(n), load(nodes), force(3, nodes), residual(n + 1), pull(nodes), f
  from = [(1 + mod(i*i, nodes), i=1, n)]
  to = [(1 + mod(7*i, nodes), i=1, n)]
  w = [(1 + mod(i, 13)/16d0, i=1, n)]
  counts = 1; pairs = 0; load = 0; force = 0; residual = 0; pull = 0; latest = 0
  do i = 1, n
    bin = min(int(12*(w(i) - 1)), 9) ! parallel
    counts(bin) = counts(bin) + 1
  end do
  do i = 1, n
    j = 1 + mod(from(i), 10) ! parallel
    k = 1 + mod(to(i), 10)
    if (j /= k) pairs(j, k) = pairs(j, k) + i
  end do
  print *, 'histograms', counts, sum(pairs, 1)
  do i = 1, n ! parallel
    load(from(i)) = load(from(i)) - w(i)
    load(to(i)) = w(i) + load(to(i))
  end do
  do i = 1, n ! parallel
    force(:, to(i)) = force(:, to(i)) + w(i)
  end do
  do i = 1, nodes ! parallel
    do k = 1, 15
      j = to(15*(i - 1) + k)
      load(i) = load(i) + w(k)
      load(j) = load(j) - w(k)
    end do
  end do
  print *, 'edges', load(1:9), force(:, 5)
  do i = 1, n ! parallel
    residual(i) = residual(i) - w(i)
    residual(i + 1) = residual(i + 1) + 2*w(i)
  end do
  do i = 1, nodes ! parallel
    do j = i + 1, nodes
      f = w(i)*w(j)
      pull(i) = pull(i) + f
      pull(j) = pull(j) - f
    end do
  end do
  print *, 'exchanges', residual(1:4), sum(residual), pull(1:9)
  do i = 1, n
    latest(from(i)) = i ! serial
  end do
  do i = 1, n
    load(from(i)) = load(from(i)) + 1d-2*load(to(i)) ! serial: dependence
  end do
  do i = 1, n
    latest(to(i)) = latest(to(i)) + 1 ! serial: dependence
    from(i) = latest(to(i))
  end do
  print *, 'ordered', latest(1:9), load(1:9), sum(from)
end program
