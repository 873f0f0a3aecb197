! What a launch, a step of a small solver and a large copy cost a program. peer.cu does the same by hand.
program overheads
  implicit none
  integer, parameter :: launches = 20000, rounds = 5, length = 2**27
  real(8), allocatable :: small(:), other(:), large(:)
  real(8) :: start, mean, launch, solve, up, down
  integer :: round, step, n
  external elsewhere
  n = 1000 + command_argument_count()
  allocate (small(n), other(n), large(length), source=1d0)
  launch = huge(launch)
  solve = huge(solve)
  up = huge(up)
  down = huge(down)
  do round = 1, rounds
    start = now()
    do step = 1, launches
      small = 0.5d0*small + step*other
    end do
    launch = min(launch, (now() - start)/launches)
    start = now()
    do step = 1, launches
      mean = sum(small)/n
      other = 0.5d0*(other + mean)
      mean = sum(other)/n
      small = 0.5d0*(small + mean)
    end do
    solve = min(solve, (now() - start)/launches)
    call elsewhere(large)
    start = now()
    large = large + 1
    up = min(up, now() - start)
    start = now()
    call elsewhere(large)
    down = min(down, now() - start)
  end do
  print *, 'rate launch', 1d6*launch, 'us'
  print *, 'rate solve', 1d6*solve, 'us'
  print *, 'rate upload', 8d-9*length/up, 'GB/s'
  print *, 'rate download', 8d-9*length/down, 'GB/s'
  print *, small(1), large(1)
contains
  real(8) function now()
    integer(8) :: ticks, rate
    call system_clock(ticks, rate)
    now = dble(ticks)/rate
  end function
end program
