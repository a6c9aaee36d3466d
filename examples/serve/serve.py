"""A function is compiled again for each length of batch, each time with a large table inside it."""

import jax
import jax.numpy as jnp
import numpy as np

table = np.random.default_rng(0).normal(size=(8000, 128)).astype(np.float32)


@jax.jit
def score(w: jax.Array, tokens: jax.Array) -> jax.Array:
    vectors = jnp.take(table, tokens, axis=0, mode="clip")
    return vectors @ w


w = np.ones(128, np.float32)
for length in 5, 9, 12, 17, 23:
    print(score(w, np.arange(length)).shape)
