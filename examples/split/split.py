"""One constraint makes a layer on eight devices gather its activations."""

import sys

import jax
import jax.numpy as jnp
from jax.sharding import AxisType, NamedSharding
from jax.sharding import PartitionSpec as P

jax.config.update("jax_num_cpu_devices", 8)
mesh = jax.make_mesh((2, 4), ("data", "model"), (AxisType.Auto, AxisType.Auto))


@jax.jit
def layer(x: jax.Array, up: jax.Array, down: jax.Array) -> jax.Array:
    x = jnp.tanh(x)
    if "--fixed" not in sys.argv:
        x = jax.lax.with_sharding_constraint(x, NamedSharding(mesh, P(None, "model")))
    return jax.nn.relu(x @ up) @ down


def ones(shape: tuple[int, int], spec: P) -> jax.Array:
    return jax.device_put(jnp.ones(shape), NamedSharding(mesh, spec))


x = ones((256, 64), P("data", None))
print(layer(x, ones((64, 128), P(None, "model")), ones((128, 64), P("model", None))).sum())
