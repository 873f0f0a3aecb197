! FFTW's planners in both interfaces and both precisions, on data that stays on the device. The totals cover the gaps.
! REQUIRES: fftw
! RUN: %compare %s --flags '-O1 -I/usr/include -lfftw3'
! RUN: %compare %s --flags '-O1 -I/usr/include -DSINGLE -lfftw3f' --tolerance 1e-4
! MOVES-AT-MOST: 30000
#ifdef SINGLE
#define NEW(name) fftwf_/**/name
#define OLD(name) sfftw_/**/name
#else
#define NEW(name) fftw_/**/name
#define OLD(name) dfftw_/**/name
#endif
program served_transforms
  use, intrinsic :: iso_c_binding
  implicit none
  include 'fftw3.f03'
#ifdef SINGLE
  integer, parameter :: wp = 4
#else
  integer, parameter :: wp = 8
#endif
  integer, parameter :: total = 8000, quick = fftw_estimate
  real(wp), allocatable :: s(:)
  complex(wp), allocatable :: y(:)
  real(wp), pointer, contiguous :: r(:)
  complex(wp), pointer, contiguous :: z(:)
  type(c_ptr) :: plan, memory
  integer(8) :: old
  integer :: kind, n
  allocate (s(total), y(total))
  memory = NEW(alloc_complex)(int(total, c_size_t))
  call c_f_pointer(memory, z, [total])
  call c_f_pointer(memory, r, [2*total])
  call fill

  do n = 9, 10
    plan = NEW(plan_dft_1d)(n, y, z, fftw_forward, quick)
    call NEW(execute_dft)(plan, y, z); call show('1d')
    plan = NEW(plan_dft_3d)(n, 4, 6, z, z, fftw_backward, quick)
    call NEW(execute_dft)(plan, y, y); call show('3d, in place, on another array')
    plan = NEW(plan_many_dft)(2, [5, n], 3, y, [6, 11], 2, 140, z, [5, 12], 3, 1, fftw_backward, quick)
    call NEW(execute_dft)(plan, y, z); call show('many')
    plan = NEW(plan_guru64_dft)(1, [NEW(iodim64)(n, 40, 1)], 2, [NEW(iodim64)(2, 400, 400), NEW(iodim64)(35, 1, 11)], &
                                y, z, fftw_forward, quick)
    call NEW(execute_dft)(plan, y, z); call show('guru64')

    plan = NEW(plan_dft_r2c_2d)(7, n, s, y, quick)
    call NEW(execute_dft_r2c)(plan, s, y); call show('r2c')
    plan = NEW(plan_dft_r2c_1d)(n, s(2), y, quick)
    call NEW(execute_dft_r2c)(plan, s(2), y); call show('r2c from an odd address')
    plan = NEW(plan_dft_r2c_1d)(n, s, y, quick + fftw_unaligned)
    call NEW(execute_dft_r2c)(plan, s(4), y(2)); call show('r2c, planned for an even address')
    plan = NEW(plan_dft_r2c)(3, [3, 4, n], r, z, quick)
    call NEW(execute_dft_r2c)(plan, r, z); call show('r2c in place')
    plan = NEW(plan_many_dft_r2c)(1, [n], 40, s, [n], 41, 1, y, [n], 1, 7, quick)
    call NEW(execute_dft_r2c)(plan, s, y); call show('many r2c')

    ! These spectra are not Hermitian. The input and the padding are left undefined.
    plan = NEW(plan_dft_c2r_3d)(4, 5, n, y, s, quick)
    call NEW(execute_dft_c2r)(plan, y, s); y = 0; call show('c2r')
    plan = NEW(plan_guru_dft_c2r)(1, [NEW(iodim)(n, 3, 2)], 1, [NEW(iodim)(6, 20, 25)], y, s, quick)
    call NEW(execute_dft_c2r)(plan, y, s); y = 0; call show('guru c2r')
    plan = NEW(plan_dft_c2r_2d)(6, n, z, r, quick)
    call NEW(execute_dft_c2r)(plan, z, r)
    r(2*(n/2 + 1)::2*(n/2 + 1)) = 0
    r(n + 1::2*(n/2 + 1)) = 0
    call show('c2r in place')

    do kind = fftw_r2hc, fftw_rodft11
      plan = NEW(plan_guru_r2r)(1, [NEW(iodim)(n, 36, 36)], 2, [NEW(iodim)(36, 1, 1), NEW(iodim)(3, 400, 400)], &
                                r, r, [kind], quick)
      call NEW(execute_r2r)(plan, s, s); call show('guru r2r')
      plan = NEW(plan_r2r_2d)(n, 16, s, r, kind, fftw_rodft11 - kind, quick + fftw_preserve_input)
      call NEW(execute_r2r)(plan, s, r); call show('r2r')
    end do
    plan = NEW(plan_many_r2r)(2, [4, n], 5, s, [4, 12], 1, 50, r, [5, 10], 2, 101, [fftw_dht, fftw_redft01], quick)
    call NEW(execute_r2r)(plan, s, r); call show('many r2r')

    call OLD(plan_dft_2d)(old, n, 6, y, z, fftw_forward, quick)
    call OLD(execute)(old); call showOld('old 2d')
    call OLD(plan_dft_r2c_3d)(old, n, 4, 3, s, y, quick)
    call OLD(execute)(old); call showOld('old r2c')
    call OLD(plan_dft_c2r)(old, 2, [n, 4], y, s, quick)
    call OLD(execute_dft_c2r)(old, y(101), s(201)); y = 0; call showOld('old c2r')
    call OLD(plan_many_dft)(old, 2, [n, 5], 3, y, [11, 6], 1, 70, z, [12, 5], 2, 130, fftw_backward, quick)
    call OLD(execute_dft)(old, y, z); call showOld('old many')
    call OLD(plan_guru_dft_r2c)(old, 2, [4, n], [1, 4], [6, 1], 1, [3], [50], [30], s, y, quick)
    call OLD(execute)(old); call showOld('old guru r2c')
    call OLD(plan_r2r_3d)(old, n, 4, 5, s, r, fftw_redft10, fftw_rodft00, fftw_r2hc, quick)
    call OLD(execute)(old); call showOld('old r2r')
    call OLD(plan_guru_r2r)(old, 2, [n, 4], [1, 12], [1, 12], 0, [1], [1], [1], s, s, [fftw_redft11, fftw_rodft10], quick)
    call OLD(execute_r2r)(old, s, s); call showOld('old guru r2r')
  end do

contains

  subroutine fill
    integer :: i
    do i = 1, total ! parallel
      s(i) = mod(i*i, 17) - 7
      y(i) = cmplx(mod(i*i + i, 13) - 5, mod(5*i, 11) - 4, wp)
      z(i) = cmplx(mod(3*i, 7) - 2, mod(i*i, 19) - 9, wp)
    end do
  end subroutine

  subroutine report(what)
    character(*) :: what
    real(8) :: totals(3)
    integer :: i
    totals = 0
    do i = 1, total ! parallel
      totals(1) = totals(1) + mod(i, 11)*(s(i) + 3)**2
      totals(2) = totals(2) + mod(i, 11)*abs(y(i) + cmplx(1, 2, wp))**2
      totals(3) = totals(3) + mod(i, 11)*abs(z(i) + cmplx(1, 2, wp))**2
    end do
    print *, what, totals
    call fill
  end subroutine

  subroutine show(what)
    character(*) :: what
    call NEW(destroy_plan)(plan)
    call report(what)
  end subroutine

  subroutine showOld(what)
    character(*) :: what
    call OLD(destroy_plan)(old)
    call report(what)
  end subroutine
end program
