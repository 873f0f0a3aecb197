! With one image, a coarray is an ordinary array, except that an assignment never reallocates it.
! RUN: %compare %s --flags '-O2 -fcoarray=single'
! MOVES-AT-MOST: 200000
module rims
  implicit none
  integer, parameter :: n = 300
  integer :: visits = 0
contains
  subroutine exchange(u)
    integer :: u(0:, :)
    integer, allocatable, save :: rim(:)[:]
    integer, save :: right[*]
    integer :: status
    if (.not. allocated(rim)) allocate (rim(0:n - 1)[*])
    right[1] = mod(this_image(), num_images()) + 1
    sync images (*)
    rim(:)[right] = u(n, :) ! parallel
    status = 9
    sync all (stat=status)
    rim = rim + u(1, :) + status ! parallel
    u(0, :) = rim(:)[this_image()] + lbound(rim, 1) ! parallel
    sync memory
  end subroutine

  subroutine with_cobounds
    integer, allocatable :: shared(:)[:]
    allocate (shared(n)[0:*])
    shared = 4
    shared(2)[0] = 5
    print *, sum(shared), lbound(shared), lcobound(shared)
  end subroutine

  subroutine in_a_block
    type holder
      integer, allocatable :: values(:)
    end type
    block
      type(holder), allocatable :: shared[:]
      allocate (shared[*])
      allocate (shared%values(n))
      shared%values = 4 ! parallel
      print *, sum(shared%values)
    end block
  end subroutine
end module

program coarrays
  use rims
  implicit none
  integer, allocatable :: u(:, :), v(:, :)
  integer :: step, most
  call with_cobounds
  call in_a_block
  allocate (u(0:n, n), v(n, n))
  u = 1
  do step = 1, 10
    v = u(:n - 1, :)
    u(1:, :) = mod(u(1:, :) + v, 101)
    call exchange(u)
    most = maxval(u)
    call co_max(most)
  end do
  print *, sum(u), most
end program
