module cases
  use library
  implicit none
contains
  subroutine sub61_1(n1, n2, n3, x62, x63, x64, y65)
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    real(8) :: x62(1:n1+2, 1:*)
    integer, intent(in) :: x63(1:, 1:)
    integer, intent(in) :: x64(1:, 1:)
    real(8) :: y65
    integer :: j67
    j67 = 2
    do j67 = 1, 10
      x62(n3:n1, j67) = mod((cshift(x62(1:n1, j67), -3, dim=1) * (x62(3:38, j67)**2)), 97d0)
    end do
  end
  subroutine sub43_1(n1, n2, n3, x44, x45, y46)
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    real(8) :: x44(1:, 1:)
    integer, intent(in), contiguous :: x45(1:, 1:)
    integer(8) :: y46
    real(8) :: s47
    real(8) :: a48(1:n1+2, 1:n2+2)
    s47 = 2
    a48 = reshape(noise(456, 9122), [38, 12])*grain
      s47 = sum(mod((x45(:n1, :10) + a48(1:36, 1:10)), 97d0))
      s47 = mod(int(s47), 97)
      a48(1:n1, 1:n2) = mod(((a48(1:n1, 1:n2) - x45(n3+1:37, 3:n2+2)) - a48(1:36, 1:10)), 97d0)
    call sub49_1(n1, n2, n3, x44, x45(1:17, 1:n2), y46)
    call sub61_1(n1, n2, n3, x44(:, 3:n2+2), x45, x45, s47)
    call show('a48', bits(dble(a48)), 456)
  end
  subroutine sub33_1(n1, n2, n3, x34, x35, x36, y37)
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    real :: x34(0:)
    integer, intent(in) :: x35(0:1)
    real(8), intent(in) :: x36(0:n1-1, 0:2)
    integer(8) :: y37
    integer(8) :: s38
    integer :: i39
    integer :: j40
    integer :: at41
    s38 = 5
    i39 = 0
    j40 = 8
    at41 = -4
    do i39 = 0, 36
      x34(2) = mod(((mod(y37, 97_8) - x34(2)) + aint(x36(modulo(i39-2, 36), modulo(i39-2, 5))*0.25)), 97d0)
      do j40 = 2 + modulo(i39, 2), n2, 2
        if (mod((s38 - i39), 97_8) >= y37) then
          y37 = mod((s38 - i39), 97_8)
          at41 = i39
        end if
      end do
      y37 = y37 + int(x36(2, 2), 8)
    end do
    y37 = mod(y37, 97_8)
    print *, 'i39', bits(dble(i39))
  end
  subroutine sub30_1(n1, n2, n3, first28, x31)
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    logical, intent(in) :: first28
    real(8), intent(inout) :: x31(0:n1+1, 0:n2+1)
    real :: table29(36, 10) = 0
    integer(8) :: s32
    integer :: sized42(100 + int(x31(7, 6)))
    s32 = 1
    print *, size(sized42)
    if (first28) then
    table29(1:36, 1:10) = mod((x31(1:n1, 1:10) - g7_1(1:36, 1:n2)), 97d0)
      x31(0:35, 0:9) = table29(:n1, 1:n2)
      return
    end if
      x31(0:35, 0:9) = max(table29(n3:n1, :n2), table29(1:36, 1:10))
      call sub33_1(n1, n2, n3, table29(:n1, 2), g7_1(0, 2), x31(0:n1-1, 2:n2-4), s32)
      g7_1(n1+1, 2) = g7_1(2, 2)
    print *, 's32', bits(dble(s32))
  end
  subroutine sub20_1(n1, n2, n3, x21, x22, y23)
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    real, intent(inout) :: x21(1:n1+2)
    real(8), intent(in) :: x22(0:11, 0:35)
    integer :: y23
    integer :: s24
    real :: a25(1:n1+2)
    integer :: i26
    s24 = 0
    a25 = noise(38, 2418)*grain
    i26 = -5
    do i26 = 2, 36
      a25(i26) = mod(((x21(i26) + y23) - (y23 - y23)), 97.0)
    end do
    s24 = mod(s24, 97)
    x21 = mod(eoshift((a25 - 1), -3, dim=1), 97.0)
    print *, 's24', bits(dble(s24))
    call show('a25', bits(dble(a25)), 38)
    print *, 'i26', bits(dble(i26))
  end
  subroutine case_1
    integer :: n1
    integer :: n2
    integer :: n3
    real(8) :: s4
    integer(8) :: s5
    real(8), target :: a9(0:37, 0:39)
    real(8), target :: a10(0:37, 0:39)
    real(8), pointer :: p11(:, :)
    real(8), pointer :: p12(:, :)
    real :: u13(36)
    integer :: i15
    real :: best16
    integer :: at17
    integer :: q18
    integer :: turn27
    n1 = hidden(36)
    n2 = hidden(10)
    n3 = hidden(1)
    s4 = -5
    s5 = 1
    allocate (g7_1(0:37, 0:11))
    g7_1 = reshape(noise(456, 3302), [38, 12])
    a9 = reshape(noise(1520, 6568), [38, 40])*grain
    a10 = reshape(noise(1520, 2168), [38, 40])*grain
    p11(1:, 1:) => a9(0:n1+1, 1:12)
    p12(1:, 1:) => a10(:, n3+2:n2+4)
    i15 = -7
    q18 = 7
    turn27 = 1
    do i15 = 1, n1
      u13(i15) = mod(int(mod((p12(i15, modulo(int(g7_1(i15, 2)), 12)+1) - s4), 97d0)) + i15*32, 97)
    end do
    u13(:) = not_a_number()
    best16 = u13(1)
    at17 = 0
    do i15 = 1, n1
      best16 = merge(u13(i15), best16, u13(i15) <= best16)
    end do
    print *, bits(dble(best16)), at17
    p12(:18, :n2) = mod((a9([(mod(q18*23, 37), q18 = 1, 18)], n3:28:n3+2) - abs(a9(1:18, 1:n2))), 97d0)
    block
    real, allocatable :: w19(:)
    w19 = mod((g7_1(:n1+1, 2) + p12(:, n3)), 97d0)
      call sub20_1(n1, n2, n3, w19(1), p11, g7_1(2, 7))
    end block
    a9(1:n1, 0:39) = (-a9(n1+1:2:-1, :))
    do turn27 = 1, 2
      call sub30_1(n1, n2, n3, turn27 == 1, p11(:, n3:n2+2))
    end do
    call sub43_1(n1, n2, n3, p12, g7_1, s5)
    print *, 's4', bits(dble(s4))
    call show('g7_1', bits(dble(g7_1)), 456)
    call show('a9', bits(dble(a9)), 1520)
    call show('a10', bits(dble(a10)), 1520)
  end
end
program main
  use cases
  call begin_case(1); call case_1
end
