complex(k), intent(in) :: z, w
integer, intent(in) :: n
complex(k), intent(out) :: r(25)
r = [complex(k) :: sqrt(z), exp(z), log(z), sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z), asin(z), &
     acos(z), atan(z), asinh(z), acosh(z), atanh(z), z**w, z + w, z - w, z*w, z/w, -z, conjg(z), abs(z), &
     z**n, cmplx(aimag(z), real(z), k)]
