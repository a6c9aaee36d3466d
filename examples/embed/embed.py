"""An embedding layer is slow."""

import sys

import jax
import jax.numpy as jnp


@jax.jit
def embed(table: jax.Array, w: jax.Array, tokens: jax.Array) -> jax.Array:
    if "--fixed" in sys.argv:
        vectors = table[tokens]
    else:
        vectors = jax.nn.one_hot(tokens, len(table)) @ table
    return jnp.tanh(vectors @ w)


table = jax.random.normal(jax.random.key(0), (32000, 256))
w = jax.random.normal(jax.random.key(1), (256, 256)) / 16
tokens = jnp.arange(1024)
print(jnp.sum(jnp.abs(embed(table, w, tokens))))
with jax.profiler.trace("fixed-profile" if "--fixed" in sys.argv else "profile"):
    for _ in range(3):
        embed(table, w, tokens).block_until_ready()
