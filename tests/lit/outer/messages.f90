! Physics schemes set a message and a flag on every call.
! RUN: %compare %S/Inputs/schemes.f90 %s
program messages
  use schemes
  implicit none
  integer, parameter :: n = 4000
  external :: external_scheme
  integer :: a(n), j, flag, none
  character(16) :: message
  character(4) :: short
  character(8) :: option
  a = 1
  flag = 7
  message = 'not yet touched!'
  none = command_argument_count()
  do j = 1, none
    call scheme(a(j), j, message, flag)
  end do
  print *, message, flag
  do j = 1, n
    call scheme(a(j), j, message, flag) ! parallel
  end do
  print *, message, flag, sum(a)
  do j = 1, n
    call scheme(a(j), j, short, flag) ! parallel
  end do
  print *, short, sum(a)
  message = 'not yet touched!'
  do j = 1, n
    call sets_six_letters(a(j), message) ! parallel
  end do
  print *, message, sum(a)
  do j = 1, n
    call external_scheme(a(j), j, message, flag) ! parallel
  end do
  print *, message, flag, sum(a)
  do j = 1, n
    if (mod(j, 7) == 0) message = 'seventh' ! parallel
    if (mod(j, 11) == 0) message = 'eleventh'
    if (a(j) < 0) short = 'none'
    a(j) = a(j) + 1
  end do
  print *, message, short, sum(a)
  option = 'double'
  do j = 1, n
    call by_option(a(j), option) ! parallel
  end do
  print *, sum(a)
  do j = 1, n
    if (option == 'double') a(j) = a(j) + 1 ! serial: unsupported-type
    option = 'single'
  end do
  print *, option, sum(a)
  option = 'double'
  call tests_and_sets(a, n, option, message)
  call tests_and_sets(a, n, option, option)
  print *, option, message, sum(a), last_word(a, n)
  do j = 1, n
    block
      character(4) :: short
      short = 'own'
      a(j) = a(j) + 1
    end block
  end do
  print *, short, sum(a)
  a(n - 5) = -1
  do j = 1, n
    call scheme(a(j), j, message, flag)
    if (flag /= 0) exit
  end do
  print *, message, flag, j, sum(a)
  a(n) = -1
  do j = 1, n
    call scheme(a(j), j, message, flag)
  end do
  print *, message, flag, sum(a)
end program
