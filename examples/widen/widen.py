"""A model with bfloat16 weights and inputs computes in float32."""

import math
import sys

import jax
import jax.numpy as jnp
import numpy as np


@jax.jit
def predict(weights: list[jax.Array], x: jax.Array) -> jax.Array:
    scale = math.sqrt(512) if "--fixed" in sys.argv else np.sqrt(512)
    x = x @ weights[0]
    x = x / scale
    for w in weights[1:]:
        x = jnp.tanh(x) @ w
    return x


weights = [jnp.ones((512, 512), jnp.bfloat16)] * 3
print(predict(weights, jnp.ones((4096, 512), jnp.bfloat16)).dtype)
