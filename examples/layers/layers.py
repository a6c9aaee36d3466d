"""The gradient of a small transformer needs too much memory. It is compiled, and not run."""

import jax
import jax.numpy as jnp

Layer = dict[str, jax.Array]


def attention(x: jax.Array, w: jax.Array) -> jax.Array:
    scores = jnp.einsum("bqd,bkd->bqk", x @ w, x)
    weights = jax.nn.softmax(scores / 8)
    return weights @ x


def loss(params: dict[str, Layer], x: jax.Array) -> jax.Array:
    for name, layer in params.items():
        with jax.named_scope(name):
            with jax.named_scope("attention"):
                x += attention(x, layer["w"])
            with jax.named_scope("mlp"):
                x += jnp.tanh(x @ layer["up"]) @ layer["up"].T
    return jnp.mean(x**2)


def array(*shape: int) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct(shape, jnp.float32)


params = {f"layer{i}": {"w": array(64, 64), "up": array(64, 256)} for i in range(3)}
print(jax.jit(jax.grad(loss)).lower(params, array(8, 8192, 64)).compile().memory_analysis())
