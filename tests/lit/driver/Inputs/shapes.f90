module shapes
contains
  elemental integer function square(n)
    integer, intent(in) :: n
    square = n*n
  end function
end module
