! Pointers into one buffer, a set for each block, make one array. Other arrangements run as written.
! RUN: %compare %s
module blocked
  implicit none
  type fields
    integer, pointer :: heat(:, :) => null(), water(:, :) => null()
  end type
contains
  subroutine step(state)
    type(fields) :: state(:)
    integer :: b, k
    do b = 1, size(state)
      do k = 2, 6 ! parallel
        state(b)%heat(:, k) = mod(state(b)%heat(:, k - 1) + state(b)%water(:, k) + b, 101)
        state(b)%water(:, k) = state(b)%heat(:, k)/2
      end do
    end do
  end subroutine
end module

program views
  use blocked
  implicit none
  integer, parameter :: blocks = 100
  integer, allocatable, target :: buffer(:, :, :, :)
  type(fields), allocatable :: state(:)
  integer :: b, arrangement
  allocate (buffer(9, 7, 2, blocks), state(blocks))
  buffer = 1
  do arrangement = 1, 7
    do b = 1, blocks
      state(b)%heat => buffer(1:8, 1:6, 1, b)
      state(b)%water => buffer(1:8, 1:6, 2, b)
      select case (arrangement)
      case (2); state(b)%water => buffer(1:8, 1:6, 2, 1)
      case (3); state(b)%water => buffer(2:9, 1:6, 1, b)
      case (4); state(b)%water => buffer(1:8, 1:6, 2, blocks + 1 - b)
      case (5); if (b == 50) state(b)%water => buffer(1:8, 1:6, 2, 51)
      case (6); if (b == 70) state(b)%heat(1:, 0:) => buffer(1:8, :, 1, b)
      case (7); if (b == 30) state(b)%heat => buffer(1:8, 1:7, 1, b)
      end select
    end do
    call step(state)
    call step(state(7:7))
    print *, sum(buffer), buffer(3, 4, 2, 51)
  end do
end program
