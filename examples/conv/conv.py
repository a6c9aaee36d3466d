"""A convolution whose data is transposed on every call. It is compiled for the GPU that $GPU_SPEC describes."""

import os
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
from jax.experimental import topologies

FIXED = "--fixed" in sys.argv
ORDERS = ("NHWC", "OHWI", "NHWC") if FIXED else ("NCHW", "OIHW", "NCHW")


@jax.jit
def block(images: jax.Array, filters: jax.Array) -> jax.Array:
    features = jax.lax.conv_general_dilated(images, filters, (1, 1), "SAME", dimension_numbers=ORDERS)
    return jnp.tanh(features)


spec = Path(os.environ["GPU_SPEC"]).read_text()
gpu = topologies.get_topology_desc(platform="cuda", target_config=spec, topology="1x1x1").devices[0]
shapes = [(32, 56, 56, 64), (64, 3, 3, 64)] if FIXED else [(32, 64, 56, 56), (64, 64, 3, 3)]
place = jax.sharding.SingleDeviceSharding(gpu)
block.lower(*(jax.ShapeDtypeStruct(shape, jnp.float32, sharding=place) for shape in shapes)).compile()
