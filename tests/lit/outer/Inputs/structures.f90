module structures
  use iso_c_binding, only: c_ptr
  implicit none
  private
  public :: set_up, from_modules, grid_type, fine_grid_type

  type :: small
    integer(1) :: tag
    real(8) :: weight
    integer(2) :: shift(0:2)
  end type

  type :: base
    real(8) :: wide
    integer(1) :: narrow
  end type

  ! Each kind of component comes before one that is read.
  type, extends(base) :: settings
    integer(1) :: after_parent
    character(5) :: name
    integer(2) :: after_text
    character(:), allocatable :: title
    integer(1) :: after_title
    complex(4) :: phase
    real(10) :: extended
    integer(1) :: after_extended
    type(c_ptr) :: handle
    integer(1) :: after_handle
    procedure(), pointer, nopass :: action => null()
    class(base), allocatable :: any_base, any_bases(:, :)
    integer(1) :: after_classes
    real, allocatable :: unused(:, :, :)
    type(small) :: smalls(3, 2)
    integer, allocatable :: table(:, :), single
    integer, pointer :: backwards(:) => null()
    real(8), pointer :: weights(:) => null()
    type(small), pointer :: chosen => null(), missing => null()
    logical :: is_missing_there
    integer :: last(2)
  end type

  type :: grid_type
    private
    character(3) :: label = 'abc'
    integer :: offset = 0
    integer, allocatable :: heights(:), totals(:)
  contains
    procedure :: make, height, add_to_total, total
  end type

  type, extends(grid_type) :: fine_grid_type
    private
    integer :: factor = 3
  contains
    procedure :: fine_height
  end type

  type(settings), pointer :: current => null()
  type(settings), allocatable :: spare
  type(small), allocatable, target :: fixed(:)
  integer, allocatable, target :: numbers(:)
  integer, pointer :: evens(:) => null(), one => null()
contains
  subroutine set_up(n)
    integer, intent(in) :: n
    integer :: i
    numbers = [(i*i + n, i=1, 12)]
    evens(-1:) => numbers(2::2)
    one => numbers(n)
    fixed = [(small(int(i, 1), 7*i + n, int([i, n, i*n], 2)), i=1, 4)]
    allocate (current)
    current%narrow = int(n, 1)
    current%after_parent = 3
    current%after_text = 5
    current%after_title = 7
    current%after_extended = 11
    current%after_handle = 13
    current%after_classes = 17
    current%smalls = reshape([fixed, fixed(2:3)], [3, 2])
    allocate (current%table(0:n, -1:1), current%single)
    current%table = reshape([(19*i, i=1, 3*n + 3)], [n + 1, 3])
    current%single = 23*n
    current%backwards => numbers(12:1:-3)
    current%weights => fixed%weight
    current%chosen => fixed(n)
    current%is_missing_there = .false.
    current%last = [29, 31]
    if (n > 2) allocate (spare)
    if (n > 2) spare%last = 37
  end subroutine

  integer function from_modules(k) result(total)
    integer, intent(in) :: k
    associate (c => current)
      total = c%narrow + 2*c%after_parent + 3*c%after_text + 5*c%after_title + 7*c%after_extended &
              + 11*c%after_handle + 13*c%after_classes + c%last(mod(k, 2) + 1)
      total = total + c%smalls(mod(k, 3) + 1, mod(k, 2) + 1)%shift(mod(k/7, 3)) + c%single
      total = total + c%table(mod(k, size(c%table, 1)), lbound(c%table, 2) + mod(k, 3))
      total = total + c%backwards(mod(k, 4) + 1) + nint(c%weights(mod(k, 4) + 1)) + c%chosen%shift(2)
      if (c%is_missing_there) total = total + c%missing%tag
    end associate
    total = total + evens(mod(k, 6) - 1) + one + fixed(mod(k, 4) + 1)%tag
    if (allocated(spare)) total = total + spare%last(1)
    if (associated(current%missing)) total = -1
  end function

  subroutine make(self, n)
    class(grid_type), intent(out) :: self
    integer, intent(in) :: n
    integer :: i
    self%offset = n
    self%heights = [(mod(i*i, 101), i=1, n)]
    allocate (self%totals(n), source=1)
  end subroutine

  pure integer function height(self, i)
    class(grid_type), intent(in) :: self
    integer, intent(in) :: i
    height = self%heights(i) + self%offset + size(self%totals)
  end function

  pure integer function fine_height(self, i)
    class(fine_grid_type), intent(in) :: self
    integer, intent(in) :: i
    fine_height = self%heights(i)*self%factor
  end function

  subroutine add_to_total(self, i)
    class(grid_type), intent(inout) :: self
    integer, intent(in) :: i
    self%totals(i) = self%totals(i) + self%heights(i)
  end subroutine

  integer function total(self)
    class(grid_type), intent(in) :: self
    integer :: i
    total = 0
    i = 1
    do while (i <= size(self%totals))
      total = total + self%totals(i)
      i = i + 1
    end do
  end function
end module

integer function from_elsewhere(k)
  use structures
  integer, intent(in) :: k
  from_elsewhere = 2*from_modules(k)
end function
