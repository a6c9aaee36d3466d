"""A ratio of two probabilities is finite under jit, and NaN without it."""

import sys

import jax
import jax.numpy as jnp
import numpy as np


def ratio(log_new: jax.Array, log_old: jax.Array) -> jax.Array:
    if "--fixed" in sys.argv:
        return jnp.exp(log_new - log_old)
    return jnp.exp(log_new) / jnp.exp(log_old)


log_new, log_old = jnp.array([-1.0, -120.0]), jnp.array([-2.0, -121.0])
np.savez("logs.npz", log_new=log_new, log_old=log_old)
print(ratio(log_new, log_old), jax.jit(ratio)(log_new, log_old))
