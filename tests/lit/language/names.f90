! RUN: %compare %s
! Variables that are named like words of C++, of its library, or of the generated code.
program names
  implicit none
  integer, parameter :: n = 100
  integer :: int(n), new(n), at(n), errno(n), issubnormal(n), values(n), array(n), first(n), a_2(n)
  integer :: this, lane, totals, merge, end, index, words, work, std, fortran, label1, size_t, begin, part, i_, a
  real(8) :: double, float(n), exp, row(n), execution, f90cuda
  lane = 1; words = 2; work = 3; std = 4; fortran = 5; size_t = 6; begin = 7; part = 8; exp = 9; f90cuda = 2
  totals = 0; merge = 0; end = 0; double = 0
  do this = 1, n
    int(this) = this + lane ! parallel
    new(this) = words*work + std
    at(this) = fortran + size_t*this
    errno(this) = begin
    issubnormal(this) = part
    label1 = this
    if (label1 > 50) cycle
    totals = totals + label1
    merge = max(merge, at(this))
  end do
  values = int + new + errno*issubnormal ! parallel
  array = cshift(values, lane) ! parallel
  first = array; a_2 = at
  do index = 1, n
    execution = 0 ! parallel
    do i_ = 1, index
      a = a_2(i_)
      execution = execution + a*exp*f90cuda
    end do
    row(index) = execution
  end do
  float = row + first ! parallel
  print *, totals, merge, sum(float)
end program
