! Keeps an address, as a library's plan does.
module kept
  real, pointer :: values(:)
end module
subroutine keep(x, n)
  use kept
  real, target :: x(n)
  values => x
end subroutine
real function kept_value(i)
  use kept
  kept_value = values(i)
end function
