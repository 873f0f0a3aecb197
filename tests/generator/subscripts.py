"""Elements and sections that stay within their arrays' bounds."""

import itertools

from scope import AXES, Array, Index, Scope, Shape, grouped, plus

PERMUTED = 37  # A prime, so that any multiplier permutes the numbers below it.


def shifted(scope: Scope, index: Index, bounds: tuple[int, int], wild: bool) -> str | None:
    """The index plus an offset that brings it within the bounds."""
    least, most = bounds[0] - index.low, bounds[1] - index.high
    if least > most:
        return None
    offset = min(max(scope.between(-2, 2) if wild else 0, least), most)
    if wild and scope.chance(0.25):
        offset = scope.pick([least, most, scope.between(least, most)])
    if wild and scope.chance(0.3):
        return f"{index.name}+{grouped(scope.spell(offset))}"
    return plus(index.name, offset)


def distorted(scope: Scope, index: Index, extent: int) -> Index:
    name, low, high = index.name, index.low, index.high
    other = scope.pick(scope.indices)
    span = high - low + 1
    leading = grouped(scope.spell(span + scope.pick([0, 0, 0, 1, -1])))
    fixed = span + scope.pick([0, 0, -1])
    ends = [other.low * (span + 1), other.low * (span - 1), other.high * (span + 1), other.high * (span - 1)]
    choices = [
        (6, index),
        (1, Index(f"-{name}", -high, -low)),
        (1, Index(f"2*{name}", 2 * low, 2 * high)),
        (0.5, Index(f"{name}/2", low // 2, -(-high // 2))),
        (1, Index(f"{name}+{other.name}", low + other.low, high + other.high)),
        (0.5, Index(f"{name}-{other.name}", low - other.high, high - other.low)),
        (2, Index(f"{name}+{other.name}*{leading}", low + min(ends), high + max(ends))),
        (1, Index(f"{name}+{fixed}*{other.name}", low + fixed * other.low, high + fixed * other.high)),
        (1, Index(f"modulo({plus(name, scope.between(-2, 2))}, {scope.spell(extent)})", 0, extent - 1)),
        (0.5, Index(f"max({name}-1, {low})", low, high)),
        (0.5, Index(f"min({name}+1, {high})", low, high)),
    ]
    return scope.weighted([(weight, each) for weight, each in choices if each.high - each.low < extent] or choices)


def gathered(scope: Scope, bounds: tuple[int, int]) -> str:
    """A subscript that depends on data."""
    array = scope.pick(scope.arrays)
    value = array.at([subscript(scope, array, axis, False) for axis in range(len(array.bounds))])
    value = f"merge(3, 5, {value})" if array.type == "logical" else f"int({value})"
    return plus(f"modulo({value}, {bounds[1] - bounds[0] + 1})", bounds[0])


def subscript(scope: Scope, array: Array, axis: int, wild: bool) -> str:
    bounds = low, high = array.bounds[axis]
    natural = [index for index in scope.indices if index.axis == axis][-1:]
    if not wild:
        text = shifted(scope, natural[0], bounds, False) if natural else None
        return text or str(min(max(2, low), high))
    if scope.chance(0.08):
        return gathered(scope, bounds)
    if scope.indices and scope.chance(0.9):
        index = scope.pick(natural if natural and scope.chance(0.7) else scope.indices)
        if text := shifted(scope, distorted(scope, index, high - low + 1), bounds, True):
            return text
    return scope.spell(scope.pick([low, high, scope.between(low, high)]))


def element(scope: Scope, array: Array) -> str:
    rank = len(array.bounds)
    wild = scope.is_wild(array)
    chosen = scope.between(0, rank - 1)
    return array.at([subscript(scope, array, d, wild and (d == chosen or scope.chance(0.3))) for d in range(rank)])


def triplet(scope: Scope, array: Array, axis: int, count: int, wild: bool, vectors: bool) -> str:
    low, high = array.bounds[axis]
    extent = high - low + 1
    if count == extent and array.whole and scope.chance(0.8):
        return ":"
    if wild and vectors and count <= PERMUTED <= extent and scope.chance(0.15):
        index, factor = scope.local("q", shown=0), scope.between(2, 30)
        return f"[({plus(f'mod({index}*{factor}, {PERMUTED})', low)}, {index} = 1, {scope.spell(count)})]"
    stride = scope.pick([s for s in scope.strides if abs(s) * (count - 1) < extent]) if wild else 1
    reach = abs(stride) * (count - 1)
    start = scope.pick([low, 1, 2, 3, high - reach, scope.between(low, high)]) if wild else 1
    start = min(max(start, low), high - max(reach, 0))
    first, last = (start, start + reach) if stride > 0 else (start + reach, start)
    if stride == 1:
        begin = "" if first == low and scope.chance(0.3) else scope.spell(first) if wild else str(first)
        return f"{begin}:{scope.spell(last)}"
    return f"{scope.spell(first)}:{scope.spell(last)}:{scope.spell(stride)}"


def placements(array: Array, shape: Shape) -> list[tuple[int, ...]]:
    """The choices of dimensions in which a section of this shape fits."""
    return [
        axes
        for axes in itertools.combinations(range(len(array.bounds)), len(shape))
        if all(count <= array.shape[axis] for count, axis in zip(shape, axes, strict=True))
    ]


def section(scope: Scope, array: Array, shape: Shape, vectors: bool = True) -> str:
    wild = scope.is_wild(array)
    if array.shape == shape and array.whole and not (wild and scope.chance(0.3)):
        return array.whole
    choices = placements(array, shape)
    counts = dict(zip(scope.pick(choices) if wild else choices[0], shape, strict=True))
    return array.at(
        [
            triplet(scope, array, axis, counts[axis], wild, vectors)
            if axis in counts
            else subscript(scope, array, axis, wild and scope.chance(0.5))
            for axis in range(len(array.bounds))
        ]
    )


def shape_within(scope: Scope, array: Array) -> Shape:
    """The shape of some section of the array, small enough for this point of the program."""
    looped = [index.axis for index in scope.indices if index.axis >= 0]
    rank = scope.between(1, min(len(array.bounds), max(min(looped, default=3), 1)))
    shape = tuple(
        scope.weighted([(5, min(usual, extent)), (3, extent), (1, scope.between(1, extent))])
        for usual, extent in zip(AXES, array.shape[:rank], strict=False)
    )
    return next((each for each in (shape, shape[:1]) if scope.affords(each)), (min(3, shape[0]),))
