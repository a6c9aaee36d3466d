"""The gradient of six attention layers needs too much memory. It is compiled, and not run."""

import sys

import jax
import jax.numpy as jnp


def attention(x: jax.Array, w: jax.Array) -> tuple[jax.Array, None]:
    scores = jnp.einsum("bqd,bkd->bqk", x @ w, x)
    weights = jax.nn.softmax(scores / 8)
    return x + weights @ x, None


def loss(ws: jax.Array, x: jax.Array) -> jax.Array:
    layer = jax.checkpoint(attention) if "--fixed" in sys.argv else attention
    y, _ = jax.lax.scan(layer, x, ws)
    return jnp.mean(y**2)


ws = jax.ShapeDtypeStruct((6, 64, 64), jnp.float32)
x = jax.ShapeDtypeStruct((8, 8192, 64), jnp.float32)
print(jax.jit(jax.grad(loss)).lower(ws, x).compile().memory_analysis())
