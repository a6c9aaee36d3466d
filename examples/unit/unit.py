"""A gradient is NaN under a nested jit, for a row of zeros."""

import jax
import jax.numpy as jnp
import numpy as np


@jax.jit
def length(rows: jax.Array) -> jax.Array:
    return jnp.linalg.norm(rows, axis=-1)


def penalty(rows: jax.Array) -> jax.Array:
    doubled = 2 * rows
    return jnp.sum(length(doubled))


rows = np.array([[3, 4], [0, 0]], np.float32)
np.savez("rows.npz", rows=rows)
print(jax.jit(jax.grad(penalty))(rows))
