real(k), intent(in) :: x, y
integer, intent(in) :: n
real(k), intent(out) :: r(56)
real(k) :: small
small = merge(x, y, abs(x) < 1e9)
if (.not. abs(small) < 1e9) small = 0
r = [real(k) :: abs(x), sqrt(x), exp(x), log(x), log10(x), sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), &
     atan2(x, y), sinh(x), cosh(x), tanh(x), asinh(x), acosh(x), atanh(x), erf(x), erfc(x), erfc_scaled(x), &
     gamma(x), log_gamma(x), hypot(x, y), bessel_j0(x), bessel_j1(x), bessel_y0(x), bessel_y1(x), &
     bessel_jn(abs(n), x), bessel_yn(abs(n), x), mod(x, y), modulo(x, y), sign(x, y), dim(x, y), aint(x), &
     anint(x), exponent(x), fraction(x), scale(x, n), set_exponent(x, n), nearest(x, y), spacing(x), &
     rrspacing(x), nint(small), floor(small), ceiling(small, 8), int(small), x**y, x**n, x**int(n, 8), x**2, &
     x**5, x**(-7), x**23, x**63, merge(1, 0, isnan(x))]
