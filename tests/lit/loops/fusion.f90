! RUN: %compare %s
! RUN: mkdir -p %t.modules && cd %t.modules
! RUN: %f90cuda --explain --no-gpu -c %s 2>&1 | FileCheck %s --implicit-check-not=fused
module fusion
  implicit none
contains
  subroutine statistics(x, m)
    real(8), intent(in) :: x(:)
    integer, intent(in) :: m
    real(8) :: lowest, highest, mean, variance
    ! CHECK-COUNT-4: lines [[@LINE+1]] to [[@LINE+4]] keep their reductions on the GPU
    lowest = minval(x(:m)) ! parallel
    highest = maxval(x(:m)) ! parallel
    mean = sum(x(:m))/max(m, 1) ! parallel
    variance = sum((x(:m) - mean)**2) ! parallel
    print *, lowest, highest, mean, variance
  end subroutine

  ! The sizes may differ, and the arrays may be one.
  subroutine update(a, b, c, n)
    integer, pointer :: a(:), b(:), c(:)
    integer :: n, i, scale, total
    ! CHECK-COUNT-2: lines [[@LINE+1]] to [[@LINE+6]] are fused
    do i = 1, n ! parallel
      a(i) = mod(a(i) + 3*b(i), 1009)
    end do
    scale = 2*n
    total = 5
    total = total + sum(mod(a*scale, 7) + c) ! parallel
    print *, total, scale
  end subroutine

  subroutine temporaries(a, b, n)
    integer :: n, a(n, n), b(0:n - 1, n), t(n, n), kept(n, n), i, j, k, l
    ! CHECK-COUNT-3: lines [[@LINE+1]] to [[@LINE+11]] are fused
    do j = 1, n
      do i = 1, n
        t(i, j) = a(i, j) + b(i - 1, j) ! parallel
      end do
    end do
    kept = 2*t ! parallel
    do l = 1, n
      do k = 0, n - 1
        b(k, l) = t(k + 1, l) - kept(k + 1, l) ! parallel
      end do
    end do
    print *, kept(3, 4), b(5, 6)
  end subroutine

  subroutine apart(a, b, n)
    integer :: n, a(n), b(n), i, k, total
    do i = 1, n - 1 ! parallel
      a(i) = b(i) + 1
    end do
    do i = 1, n - 1 ! parallel
      b(i) = a(i + 1)
    end do
    print *, i
    total = sum(a) ! parallel
    a = a - mod(total, 5) ! parallel
    print *, total
    do i = 1, n ! parallel
      b(i) = a(i) + i
    end do
    do k = 1, n ! parallel
      a(k) = b(k) + i
    end do
    print *, a(1), a(n), b(2)
  end subroutine

  ! A later, longer reader sees what an earlier execution left in the temporary.
  subroutine leftovers(a)
    integer :: a(200), t(200), n, i, total
    do n = 200, 100, -100
      ! CHECK-COUNT-2: lines [[@LINE+1]] to [[@LINE+4]] are fused
      do i = 1, n ! parallel
        t(i) = a(i) + n
      end do
      total = sum(t*a) ! parallel
      print *, total
    end do
  end subroutine
end module

program main
  use fusion
  implicit none
  integer, target :: a(1600), b(1600), c(1600)
  integer, pointer :: p(:), q(:), r(:)
  integer :: i
  a = [(mod(7*i, 31), i=1, 1600)]
  print *
  b = [(mod(5*i, 37), i=1, 1600)]
  print *
  c = 1
  call statistics(real(a, 8), 1500)
  call statistics(real(a, 8), 0)
  p => a; q => b; r => c
  call update(p, q, r, 1600)
  call update(p, q, r, 900)
  r => a(1600:1:-1)
  call update(p, q, r, 1600)
  call temporaries(a, b, 40)
  call apart(a, b, 1600)
  call leftovers(a)
end program
