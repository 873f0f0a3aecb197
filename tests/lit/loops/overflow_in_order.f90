! These sums overflow in the original order, and cancel in many others.
! RUN: %compare %s
program overflow_in_order
  implicit none
  integer, parameter :: n = 4096
  real(8) :: x(n), y(n), running(n), columns(n, 40), totals(40), total
  integer :: first(41), i, j
  x = 1
  x(n/2 - 1:n/2 + 2) = huge(x)*[1, 1, -1, -1]
  print *, x(1)
  total = 0
  do i = 1, n
    total = total + x(i)
    running(i) = total
  end do
  print *, running(n), total
  columns = spread(x, 2, 40)
  totals = sum(columns, 1) ! parallel
  print *, totals(1), totals(40)
  first = [(1 + j, j=0, 40)]
  do j = 1, 40
    totals(j) = 0 ! parallel
    do i = first(j), n
      totals(j) = totals(j) + x(i)
    end do
  end do
  print *, totals(1:4)
  y = 1
  print *, y(1)
  y = 2 - y
  total = sum(x*y)
  print *, total
  total = sum(y)/n
  y = y*total
  total = dot_product(x, y)
  print *, total
  y = 1
  call with_updates(y, n + command_argument_count())
  call with_updates(x, n + command_argument_count())
  call into_bins(y, n + command_argument_count())
  call into_bins(cshift(x, n/2), n + command_argument_count())
  call for_each_plane(x, 64 + command_argument_count(), 40)
contains
  subroutine with_updates(x, n)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    real(8) :: y(n), total, squares
    complex(8) :: both
    integer :: i
    y = x
    total = 0
    print *, y(1)
    do i = 1, n
      total = total + y(i) ! parallel
      y(i) = y(i)/2
    end do
    print *, total, y(1), y(n/2)
    both = 0
    do i = 1, n
      y(i) = y(i)*2 ! parallel
      both = both + cmplx(1, y(i), 8)
    end do
    print *, both, y(1)
    ! Here it is the original order that stays finite.
    y = 0
    y(n - 2:n - 1) = 2d0**(exponent(x(n/2)) - 1)
    squares = -y(n - 1)
    print *, squares
    do i = 1, n
      squares = squares + abs(y(i)) ! parallel
      y(i) = y(i)/2
    end do
    print *, squares, y(n - 1)
  end subroutine

  subroutine into_bins(x, n)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    real(8) :: weights(0:3), net(0:4), moved(n)
    integer :: bin(n), i
    bin = [(min(i/8, (n - i)/8, 3), i=1, n)]
    weights = 1
    net = 2
    moved = 1
    print *, bin(n)
    do i = 1, n
      weights(bin(i)) = weights(bin(i)) + x(i) ! parallel
    end do
    print *, weights
    do i = 1, n
      net(bin(i)) = net(bin(i)) - x(i) ! parallel
      net(bin(i) + 1) = net(bin(i) + 1) + moved(i)
      moved(i) = 2*moved(i)
    end do
    print *, net, moved(n)
  end subroutine

  subroutine for_each_plane(x, n, depth)
    integer, intent(in) :: n, depth
    real(8), intent(in) :: x(n, n)
    real(8) :: a(n, n, depth), moved(depth), most(depth)
    integer :: i, j, k, pass
    a = 1
    do pass = 1, 2
      moved = 0
      most = 0
      print *, a(1, 1, 1)
      do k = 1, depth
        do j = 1, n
          do i = 1, n
            moved(k) = moved(k) + a(i, j, k) ! parallel
            most(k) = max(most(k), a(i, j, k))
            a(i, j, k) = a(i, j, k)/2
          end do
        end do
      end do
      print *, moved(6:7), most(6:7), a(n, n, depth)
      a(:, :, 7) = x
    end do
  end subroutine
end program
