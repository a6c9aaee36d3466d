"""Mixes a batch through two matrices."""

import jax
import jax.numpy as jnp


@jax.jit
def mix(a: jax.Array, b: jax.Array, x: jax.Array, order: jax.Array) -> jax.Array:
    x = jnp.tanh(x @ a)
    x = x[order]
    return jax.nn.relu(x @ b)


a = b = jnp.ones((512, 512))
print(mix(a, b, jnp.ones((1024, 512)), jnp.arange(1024)).sum())
