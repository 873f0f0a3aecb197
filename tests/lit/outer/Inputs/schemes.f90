module schemes
  implicit none
contains
  subroutine scheme(x, j, message, flag)
    integer, intent(inout) :: x
    integer, intent(in) :: j
    character(*), intent(out) :: message
    integer, intent(out) :: flag
    character(20) :: own
    message = ''
    flag = 0
    if (x < 0) then
      message = 'a negative value'
      flag = 1
      return
    end if
    call sets_six_letters(x, own)
    x = x + mod(j, 5)
    message = 'scheme "OK"'
  end subroutine

  subroutine sets_six_letters(x, message)
    integer, intent(inout) :: x
    character(6), intent(out) :: message
    x = x + 2
    message = 'six'
  end subroutine

  subroutine by_option(x, option)
    integer, intent(inout) :: x
    character(*), intent(in) :: option
    if (option == 'double') x = 2*x
  end subroutine

  subroutine tests_and_sets(a, n, option, message)
    integer :: n, a(n), j
    character(*) :: option, message
    do j = 1, n
      if (option == 'double') a(j) = a(j) + 1
      message = 'done'
    end do
  end subroutine

  character(6) function last_word(a, n)
    integer :: n, a(n), j
    last_word = 'none'
    do j = 1, n
      if (mod(a(j), 2) == 0) last_word = 'even'
      if (mod(a(j), 2) == 1) last_word = 'odd'
    end do
  end function
end module

subroutine external_scheme(x, j, message, flag)
  use schemes
  integer :: x, j, flag
  character(*) :: message
  call scheme(x, j, message, flag)
  message = 'external OK'
end subroutine
