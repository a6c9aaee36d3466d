"""One step of decoding copies its whole cache of keys twice."""

import sys

import jax
import jax.numpy as jnp

FIXED = "--fixed" in sys.argv
# Heads, time and depth, in the order that the cache holds them.
ORDER = "hdt" if FIXED else "thd"


@jax.jit(donate_argnames="cache" if FIXED else ())
def decode(cache: jax.Array, key: jax.Array, time: int) -> tuple[jax.Array, jax.Array]:
    cache = jax.lax.dynamic_update_index_in_dim(cache, key, time, ORDER.index("t"))
    return cache, jnp.einsum(f"hd,{ORDER}->ht", key, cache)


cache = jnp.einsum(f"thd->{ORDER}", jax.random.normal(jax.random.key(0), (4096, 8, 64)))
cache, scores = decode(cache, jnp.ones((8, 64)), 7)
print(jnp.sum(jnp.abs(scores)))
