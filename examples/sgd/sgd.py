"""A training step on four devices sends its gradient twice."""

import sys

import jax
import jax.numpy as jnp
from jax.sharding import AxisType
from jax.sharding import PartitionSpec as P

jax.config.update("jax_num_cpu_devices", 4)
mesh = jax.make_mesh((4,), ("data",), (AxisType.Auto,))


def loss(w: jax.Array, x: jax.Array) -> jax.Array:
    return jax.lax.pmean(jnp.mean(jnp.tanh(x @ w) ** 2), "data")


@jax.jit
@jax.shard_map(mesh=mesh, in_specs=(P(), P("data")), out_specs=P())
def update(w: jax.Array, x: jax.Array) -> jax.Array:
    grad = jax.grad(loss)(w, x)
    if "--fixed" not in sys.argv:
        grad = jax.lax.pmean(grad, "data")
    return w - 0.1 * grad


w = jax.random.normal(jax.random.key(0), (256, 256)) / 16
x = jax.random.normal(jax.random.key(1), (32, 256))
print(jnp.sum(jnp.abs(update(w, x) - w)))
