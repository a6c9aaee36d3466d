"""The mean distance between some points is finite, but its gradient is NaN."""

import sys

import jax
import jax.numpy as jnp
import numpy as np


def spread(points: jax.Array) -> jax.Array:
    offsets = points[:, None] - points[None, :]
    squares = jnp.sum(offsets**2, axis=-1)
    if "--fixed" in sys.argv:
        squares += 1e-12
    return jnp.mean(jnp.sqrt(squares))


points = np.array([[0, 0], [3, 4], [6, 0]], np.float32)
np.savez("points.npz", points=points)
print(*jax.jit(jax.value_and_grad(spread))(points), sep="\n")
