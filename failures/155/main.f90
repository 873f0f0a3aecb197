module cases
  use library
  implicit none
contains
  subroutine outer50_7
    integer :: a(0:41, 0:37), b(0:41, 0:37), n, m, i, j, k, t, top, step, total, option, pitch, lanes
    integer :: w(0:41)
    w = 3
    a = reshape(noise(1596, 5953), shape(a))
    b = reshape(noise(1596, 7014), shape(b))
    n = hidden(40); m = hidden(36)
    option = hidden(0); t = 1; top = 0; total = 0
    do step = 1, 2
    do j = 1, m
    call callee51_7(n, j, a(0, j), w)
    do i = 1, n
    b(i, j) = mod(b(i, j) + w(n + 1 - i), 97)
    end do
    end do
    flush (6)
    end do
    call show('a', a, 1596)
    call show('b', b, 1596)
    print *, total
  end
  subroutine sub34_7(n1, n2, n3, x35, x36, x37, x38, y39, absent46)
    use, intrinsic :: ieee_arithmetic
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    integer, contiguous :: x35(1:, 1:)
    real(8), intent(in) :: x36(1:*)
    real(8), intent(in) :: x37(1:, 1:)
    real(8), intent(in), contiguous :: x38(1:)
    integer :: y39
    integer, optional :: absent46(100)
    integer :: a41(1:8, 1:n3+1)
    real(8) :: u42(36)
    real(8) :: w43(36)
    integer :: i44
    integer :: divisor45
    integer :: i47
    a41 = reshape(noise(16, 4442), [8, 2])
    i44 = -5
    i47 = 2
    do i44 = 1, n1
      u42(i44) = mod(mod((x35(2, modulo(i44, n3+1)+1) + i44), 97) + i44*32, 97)
    end do
    divisor45 = hidden(3)
    call ieee_set_rounding_mode(ieee_to_zero)
    w43 = sqrt(abs(u42))
    call ieee_set_rounding_mode(ieee_nearest)
    call show('w43', bits(dble(w43)), 36)
    do i47 = 1, n2-2
      x35(i47, 2) = mod(((x35(i47, 2) * x37(modulo(i47+2, n1)+1, n3)) - (a41(i47, modulo(i47-1, 2)+1) + y39)), 97d0)
      if (present(absent46)) x35(i47, 2) = absent46(i47)
    end do
    call show('a41', bits(dble(a41)), 16)
  end
  subroutine sub25_7(n1, n2, n3, x26, x27, x28, y29)
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    integer :: x26(0:35, 0:0)
    integer, intent(in) :: x27(0:n1+1, 0:n2+1)
    integer, intent(in) :: x28(1:36)
    real(8) :: y29
    integer :: i31
    integer :: limit32
    i31 = -3
      limit32 = hidden(huge(0) - 3)
      do i31 = 0, limit32
        if (x27(2*i31, 4) > 23) exit
        if (i31 == 18) exit
      end do
      print *, i31
  end
  subroutine case_7
    integer :: n1
    integer :: n2
    integer :: n3
    real :: s4
    integer(8) :: s6
    real(8), save :: a7(40, 0:39)
    integer, allocatable :: b8(:, :)
    integer, allocatable :: b9(:, :)
    type(level) :: d11(2)
    integer :: i12
    integer(8) :: a15(3)
    integer :: m16
    integer(8) :: a17(10)
    integer :: m18
    integer :: t19
    integer :: i21
    logical :: wanted23
    real(8), pointer :: p24
    integer :: i48
    integer :: i49
    n1 = hidden(36)
    n2 = hidden(10)
    n3 = hidden(1)
    s4 = -9
    s6 = 6
    a7 = reshape(noise(1600, 8684), [40, 40])*grain
    allocate (b8(-1:36, 12))
    b8 = reshape(noise(456, 6392), [38, 12])
    allocate (b9(-1:36, 12))
    b9 = reshape(noise(456, 9339), [38, 12])
    allocate (d11(1)%inner%u(0:39, 12))
    allocate (d11(1)%inner%w(80))
    allocate (d11(2)%inner%u(0:39, 12))
    allocate (d11(2)%inner%w(80))
    d11(1)%inner%u = reshape(noise(480, 9008), [40, 12])*grain
    d11(1)%inner%w = noise(80, 4653)
    d11(1)%inner%fixed = noise(42, 3946)
    d11(2)%inner%u = reshape(noise(480, 1951), [40, 12])*grain
    d11(2)%inner%w = noise(80, 6047)
    d11(2)%inner%fixed = noise(42, 6718)
    i12 = 0
    a15 = 1
    m16 = 7
    a17 = 1
    m18 = 7
    t19 = 3
    i21 = -8
    i48 = -7
    i49 = -4
    do i12 = 2, 35
      select case (d11(1)%inner%w(i12))
      case (:-20, 3)
        b9(i12, 2) = mod((3 + (8 + s6)), 97_8)
        case (10:60)
        b9(i12, 2) = mod(((b9(i12, 2)/3) - f13_7(d11(2)%inner%w(2:21))), 97d0)
      end select
      do m16 = 1, n3+2
        a15(m16) = min(d11(2)%inner%w(i12), int(d11(2)%inner%u(-i12+35, 2)))
      end do
        do m18 = 1, n2
          a17(m18) = s4
        end do
          t19 = mod((mod(sum(a7(1:38, 2)), 97d0) * d11(2)%inner%w(i12)), 97d0)
            b9(i12, 2) = mod(dot_product(mod((b8(1:30, 2) + b8(n2-3:n1, 2)), 97), d11(2)%inner%w(1:30)), 97)
      d11(1)%inner%w(i12) = mod((max(s4, real(d11(1)%inner%w(i12))) - (i12 - s4)), 97.0)
    end do
    nullify (p24)
    wanted23 = hidden(0) > 0
    do i21 = 1, n1
      a7(i21, 2) = a7(i21, 2)
      if (wanted23) a7(i21, 2) = p24
    end do
    call sub25_7(n1, n2, n3, b9(1:n1, 1:10), b8, d11(1)%inner%w(4), d11(2)%inner%u(39, 2))
    associate (z33 => b9(n3+2:n2, 4:2:-2))
      call sub34_7(n1, n2, n3, z33, a7, d11(2)%inner%u(n1-1:n3-1:n3-2, 3:12), d11(2)%inner%u(:, 2), d11(2)%inner%w(2))
      forall (i48 = 1:36, i49 = 1:n2)
        d11(2)%inner%u(i48, i49+2) = mod((mod((d11(2)%inner%u(i48, n3) + (-2)), 97d0)**2), 97d0)
      end forall
    end associate
    call outer50_7
    print *, 's4', bits(dble(s4))
    print *, 's6', bits(dble(s6))
    call show('a7', bits(dble(a7)), 1600)
    call show('b8', bits(dble(b8)), 456)
    call show('b9', bits(dble(b9)), 456)
    call show('d11(1)%inner%u', bits(dble(d11(1)%inner%u)), 480)
    call show('d11(1)%inner%w', bits(dble(d11(1)%inner%w)), 80)
    call show('d11(1)%inner%fixed', bits(dble(d11(1)%inner%fixed)), 42)
    call show('d11(2)%inner%u', bits(dble(d11(2)%inner%u)), 480)
    call show('d11(2)%inner%w', bits(dble(d11(2)%inner%w)), 80)
    call show('d11(2)%inner%fixed', bits(dble(d11(2)%inner%fixed)), 42)
  end
end
program main
  use cases
  call begin_case(7); call case_7
end
