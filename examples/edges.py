# A tiny image model. examples/dump is what JAX 0.10.2 dumps for it on CPU.
import jax
import jax.numpy as jnp


@jax.jit
def edges(images: jax.Array, kernel: jax.Array) -> jax.Array:
    features = jax.lax.conv(images, kernel, (1, 1), "SAME")
    strong = jnp.maximum(features, 0.0)
    return strong * 1.0 + 0.5


edges(jnp.ones((4, 3, 16, 16)), jnp.ones((8, 3, 3, 3)))
