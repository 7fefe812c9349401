"""Random shapes and memory layouts."""


def random_shape(rng):
    rank = rng.choice([0, 1, 1, 2, 2, 3, 4, 4])
    sizes = [0, 1, 2, 3, 5, 8, 17, 64, 257, 1100][: 10 if rank <= 2 else 7]
    return tuple(rng.choices(sizes, weights=[0.2] + [1] * (len(sizes) - 1), k=rank))


def scatter(values, rng):
    """The same values with permuted dimensions, gaps, and a start that is not vector-aligned."""
    order = rng.sample(range(values.dim()), values.dim())
    if values.dim() == 4 and rng.random() < 0.4:
        order = [0, 2, 3, 1]  # channels_last
    dense = rng.random() < 0.4
    strides, extent = [0] * values.dim(), 1
    for dim in reversed(order):
        extent = extent if dense else extent * rng.choice([1, 1, 3]) + rng.choice([0, 0, 1])
        strides[dim] = extent
        extent *= max(values.shape[dim], 1)
    offset = rng.randrange(5)
    storage = values.new_zeros(extent + offset)
    return storage.as_strided(values.shape, strides, offset).copy_(values)
