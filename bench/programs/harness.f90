! Command-line sizes and wall-clock time for the programs in this folder.
module harness
  use iso_fortran_env, only: int64, dp => real64
  implicit none
contains
  integer function argument(position)
    integer, intent(in) :: position
    character(32) :: text
    call get_command_argument(position, text)
    read (text, *) argument
  end function

  real(dp) function now()
    integer(int64) :: ticks, rate
    call system_clock(ticks, rate)
    now = real(ticks, dp)/rate
  end function

  subroutine report(name, amount, unit, since)
    character(*), intent(in) :: name, unit
    real(dp), intent(in) :: amount, since
    real(dp) :: seconds
    seconds = max(now() - since, 1d-9)
    print '(a,1x,a,1x,es12.5,1x,a)', 'rate', name, amount/seconds/1d9, unit
  end subroutine
end module
