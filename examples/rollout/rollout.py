"""A simulation of 120 steps takes long to compile."""

import sys

import jax
import jax.numpy as jnp


def step(x: jax.Array, w: jax.Array) -> jax.Array:
    return jnp.sin(x @ w)


@jax.jit
def rollout(x: jax.Array, w: jax.Array) -> jax.Array:
    if "--fixed" in sys.argv:
        return jax.lax.fori_loop(0, 120, lambda _, x: step(x, w), x)
    for _ in range(120):
        x = step(x, w)
    return x


print(rollout(jnp.ones((8, 8)), jnp.eye(8)).sum())
