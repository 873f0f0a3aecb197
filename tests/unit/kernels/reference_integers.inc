! j is not 0, and n is between 0 and the width.
integer(k), intent(in) :: i, j
integer, intent(in) :: n
integer(k), intent(out) :: r(35)
integer :: width, position
width = bit_size(i)
position = mod(n, width)
r = [integer(k) :: abs(i), mod(i, j), modulo(i, j), sign(i, j), dim(i/2_k, j/2_k), max(i, j), min(i, j), &
     iand(i, j), ior(i, j), ieor(i, j), not(i), ishft(i, n), ishft(i, -n), ishftc(i, n), ishftc(i, -n), &
     ishftc(i, -(position/3), position + 1), shiftl(i, n), shiftr(i, n), shifta(i, n), dshiftl(i, j, n), &
     dshiftr(i, j, n), ibits(i, (width - position)/2, position), ibset(i, position), ibclr(i, position), &
     merge(1, 0, btest(i, position)), merge_bits(i, j, 53_k), popcnt(i), poppar(i), leadz(i), trailz(i), &
     sum([1, 2, 4, 8], [bge(i, j), bgt(i, j), ble(i, j), blt(i, j)]), maskl(n, k), maskr(n, k), &
     mod(j, 4_k)**mod(n, 5), j**(-n)]
