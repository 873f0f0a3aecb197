integer function scaled(k)
  integer :: k
  scaled = FACTOR*k
end function
