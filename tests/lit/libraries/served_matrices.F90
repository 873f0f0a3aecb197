! Every routine of BLAS and LAPACK that is served, in each type and with each option, on data that stays on the device.
! The totals cover the gaps and the ignored triangles too, and no two sizes are equal.
! REQUIRES: lapack
! RUN: %compare %s --flags '-O1 -DTYPE=1 -llapack -lblas' --tolerance 1e-4
! RUN: %compare %s --flags '-O1 -DTYPE=2 -llapack -lblas'
! RUN: %compare %s --flags '-O1 -DTYPE=3 -llapack -lblas' --tolerance 1e-4
! RUN: %compare %s --flags '-O1 -DTYPE=4 -llapack -lblas'
! MOVES-AT-MOST: 20000
#if TYPE == 1
#define T(name) s/**/name
#define R(name) s/**/name
#define MIXED(name) s/**/name
#define AMAX isamax
#elif TYPE == 2
#define T(name) d/**/name
#define R(name) d/**/name
#define MIXED(name) d/**/name
#define AMAX idamax
#elif TYPE == 3
#define T(name) c/**/name
#define R(name) sc/**/name
#define MIXED(name) cs/**/name
#define AMAX icamax
#else
#define T(name) z/**/name
#define R(name) dz/**/name
#define MIXED(name) zd/**/name
#define AMAX izamax
#endif
#if TYPE <= 2
#define NUMBER real(wp)
#define EITHER(real,complex) T(real)
#else
#define NUMBER complex(wp)
#define EITHER(real,complex) T(complex)
#endif
program served_matrices
  implicit none
  integer, parameter :: wp = merge(4, 8, mod(TYPE, 2) == 1), ld = 45, m = 37, n = 29, k = 19
  character, parameter :: ways(3) = ['N', 't', 'C'], halves(2) = ['u', 'L'], sides(2) = ['L', 'r'], units(2) = ['n', 'U']
  NUMBER, allocatable :: a(:, :), b(:, :), c(:, :)
  NUMBER :: alpha, beta
  NUMBER, external :: EITHER(dot,dotu), T(dotc)
  real(wp), external :: R(nrm2), R(asum)
  integer, external :: AMAX
  integer :: pivots(ld), info, i, j, p, q
  character :: t, u, d, h
  allocate (a(ld, ld), b(ld, ld), c(ld, ld))
  alpha = cmplx(2, -1, wp)
  beta = cmplx(-3, 2, wp)
  call show('start')

  do i = -2, 3, 5
    call T(swap)(n, b(2, 2), i, c(3, 1), ld); call show('swap')
    call T(copy)(n, b(2, 2), ld, c(3, 1), i); call show('copy')
    call T(axpy)(n, alpha, b(2, 2), i, c, 1); call show('axpy')
    call MIXED(rot)(n, b, i, c, 2, 0.5_wp, 2.0_wp); call show('rot')
    print *, EITHER(dot,dotu)(n, b, i, c(2, 2), 2), EITHER(dot,dotc)(m, c, 1, b(4, 4), i)
  end do
  call T(copy)(ld*k, b, 1, c(1, 2), 1); call show('dense copy')
  call T(axpy)(n, alpha, c(2, 1), ld, c(3, 1), ld); call show('rows of one matrix')
  call T(scal)(n, alpha, c(2, 2), 3); call show('scal')
  call MIXED(scal)(n, 3.0_wp, c, 1); call show('real scal')
  print *, R(nrm2)(m, b, 2), R(asum)(m, c(1, 3), ld), AMAX(m*n, b(3, 3), 1), AMAX(m, a(5, 1), ld)

  do i = 1, 3
    t = ways(i)
    call T(gemv)(t, m, n, alpha, a, ld, b, 2, beta, c, -3); call show('gemv')
    call T(gemv)(t, m, n, alpha, a, ld, b, 1, 0*beta, c, 1); call show('gemv without beta')
    call T(gbmv)(t, m, n, 3*i - 3, 2, alpha, a, ld, b, -1, beta, c, 2); call show('gbmv')
    do j = 1, 3
      call T(gemm)(t, ways(j), m, n, k, alpha, a(2, 3), ld, b, ld, beta, c(4, 2), ld); call show('gemm')
    end do
    call T(gemm)(t, 'n', ld, n, k, alpha, a, ld, b, ld, 0*beta, c, ld); call show('gemm without beta')
    do j = 1, 2
      do p = 1, 2
        u = halves(j)
        d = units(p)
        call T(trmv)(u, t, d, n, a, ld, c, 2); call show('trmv')
        call T(tbmv)(u, t, d, n, 3, a, ld, c, -1); call show('tbmv')
        call T(tpmv)(u, t, d, n, b, c, 1); call show('tpmv')
        call T(trsv)(u, t, d, n, a, ld, c, -2); call show('trsv')
        call T(tbsv)(u, t, d, 6, 2, b, ld, c, 1); call show('tbsv')
        call T(tpsv)(u, t, d, 5, b, c, 3); call show('tpsv')
        do q = 1, 2
          call T(trmm)(sides(q), u, t, d, m, n, alpha, a, ld, c, ld); call show('trmm')
          call T(trsm)(sides(q), u, t, d, m, n, alpha, a, ld, c(2, 2), ld); call show('trsm')
        end do
      end do
    end do
  end do
  call EITHER(ger,geru)(m, n, alpha, a, 1, b, -2, c, ld); call show('ger')
  call EITHER(ger,gerc)(m, n, alpha, a, 3, b, 1, c, ld); call show('gerc')
  call T(gemm)('n', 'n', k, n, 8, alpha, c(9, 1), ld, c(1, 9), ld, beta, c(9, 9), ld); call show('blocks of one matrix')

  do j = 1, 2
    u = halves(j)
    call EITHER(symv,hemv)(u, n, alpha, b, ld, a, 2, beta, c, 1); call show('symv')
    call EITHER(sbmv,hbmv)(u, n, 4*j - 4, alpha, b, ld, a, 1, beta, c, -2); call show('sbmv')
    call EITHER(spmv,hpmv)(u, n, alpha, b, a, 1, beta, c, 2); call show('spmv')
    call EITHER(syr,her)(u, n, 2.0_wp, b, 2, c, ld); call show('syr')
    call EITHER(spr,hpr)(u, n, 2.0_wp, b, -1, c); call show('spr')
    call EITHER(syr2,her2)(u, n, alpha, a, 1, b, 2, c, ld); call show('syr2')
    call EITHER(spr2,hpr2)(u, n, alpha, a, 2, b, 1, c); call show('spr2')
    do q = 1, 2
      t = ways(q)
      h = ways(2*q - 1)
      call T(symm)(sides(q), u, m, n, alpha, b, ld, a, ld, beta, c, ld); call show('symm')
      call EITHER(symm,hemm)(sides(q), u, m, n, alpha, b, ld, a, ld, beta, c, ld); call show('hemm')
      call T(syrk)(u, t, n, k, alpha, b, ld, 0*beta, c, ld); call show('syrk')
      call EITHER(syrk,herk)(u, h, n, k, 2.0_wp, b, ld, -1.0_wp, c, ld); call show('herk')
      call T(syr2k)(u, t, n, k, alpha, a, ld, b, ld, beta, c, ld); call show('syr2k')
      call EITHER(syr2k,her2k)(u, h, n, k, alpha, a, ld, b, ld, 3.0_wp, c, ld); call show('her2k')
    end do
    call T(posv)(u, n, k, a, ld, c, ld, info); print *, info; call show('posv')
    call T(potrf)(u, m, a(2, 2), ld, info); print *, info
    call T(potrs)(u, m, k, a(2, 2), ld, c, ld, info); print *, info; call show('potrs')
  end do

  ! Starting below the diagonal makes the pivots move.
  call T(getrf)(m, n, a(1, 4), ld, pivots, info); print *, info, pivots(:n); call show('tall getrf')
  call T(getrf)(n, m, a, ld, pivots, info); print *, info, pivots(:n); call show('wide getrf')
  do i = 1, 3
    call T(swap)(ld, a(1, 2), 1, a(1, 9), 1)
    call T(getrf)(n, n, a, ld, pivots, info); print *, info
    call T(getrs)(ways(i), n, k, a, ld, pivots, c, ld, info); print *, info; call show('getrs')
  end do
  call T(swap)(ld, a(1, 5), 1, a(1, 3), 1)
  call T(gesv)(m, k, a, ld, pivots, c(3, 2), ld, info); print *, info, pivots(:m); call show('gesv')

contains

  ! Prints a total of each array, and fills them again.
  subroutine show(what)
    character(*) :: what
    real(8) :: totals(3)
    integer :: i, j
    totals = 0
    if (what /= 'start') then
      do j = 1, ld ! parallel
        do i = 1, ld
          totals(1) = totals(1) + mod(i + 7*j, 11)*abs(a(i, j) + cmplx(1, 2, wp))
          totals(2) = totals(2) + mod(i + 7*j, 11)*abs(b(i, j) + cmplx(1, 2, wp))
          totals(3) = totals(3) + mod(i + 7*j, 11)*abs(c(i, j) + cmplx(1, 2, wp))
        end do
      end do
    end if
    print *, what, totals
    do j = 1, ld ! parallel
      do i = 1, ld
        a(i, j) = cmplx(mod(i*i + 3*j, 7) - 3, mod(i + j*j, 5) - 2, wp)/16
        if (i == j) a(i, j) = 8 + mod(i, 3)
        b(i, j) = cmplx(mod(i*j + i, 9) + 1, mod(i + 2*j, 7) - 3, wp)
        c(i, j) = cmplx(mod(3*i + j*j, 13) - 6, mod(i*j, 3), wp)
      end do
    end do
  end subroutine
end program
