! What gfortran computes, for the tests to compare with. Each body serves every kind, through `k`.
subroutine integers_1(i, j, n, r) bind(c, name='referenceIntegers1')
  integer, parameter :: k = 1
  include 'reference_integers.inc'
end subroutine

subroutine integers_2(i, j, n, r) bind(c, name='referenceIntegers2')
  integer, parameter :: k = 2
  include 'reference_integers.inc'
end subroutine

subroutine integers_4(i, j, n, r) bind(c, name='referenceIntegers4')
  integer, parameter :: k = 4
  include 'reference_integers.inc'
end subroutine

subroutine integers_8(i, j, n, r) bind(c, name='referenceIntegers8')
  integer, parameter :: k = 8
  include 'reference_integers.inc'
end subroutine

subroutine reals_4(x, y, n, r) bind(c, name='referenceReals4')
  integer, parameter :: k = 4
  include 'reference_reals.inc'
end subroutine

subroutine reals_8(x, y, n, r) bind(c, name='referenceReals8')
  integer, parameter :: k = 8
  include 'reference_reals.inc'
end subroutine

subroutine complexes_4(z, w, n, r) bind(c, name='referenceComplexes4')
  integer, parameter :: k = 4
  include 'reference_complexes.inc'
end subroutine

subroutine complexes_8(z, w, n, r) bind(c, name='referenceComplexes8')
  integer, parameter :: k = 8
  include 'reference_complexes.inc'
end subroutine

subroutine seed_generator(n) bind(c, name='referenceSeed')
  integer, value :: n
  integer :: words, i
  call random_seed(size=words)
  call random_seed(put=[(104729*i + n, i=1, words)])
end subroutine

subroutine draw_4(x, n) bind(c, name='referenceDraw4')
  integer(8), value :: n
  real(4), intent(out) :: x(n)
  call random_number(x)
end subroutine

subroutine draw_8(x, n) bind(c, name='referenceDraw8')
  integer(8), value :: n
  real(8), intent(out) :: x(n)
  call random_number(x)
end subroutine
