program failing
  implicit none
  integer :: a(300), i
  a = 1
  do i = 1, 300
    a(i) = a(i) + i
    if (a(i) > 200) then
      print *, 'too large at', i, sum(a)
      stop 3
    end if
  end do
end program
