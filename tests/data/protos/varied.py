"""A program with many kinds of instruction. Its second argument makes a NaN.

XLA wrote the other files here, with --xla_dump_hlo_as_text, --xla_dump_hlo_as_proto, --xla_dump_hlo_snapshots and
--xla_dump_hlo_unoptimized_snapshots.
"""

import jax
import jax.numpy as jnp


@jax.jit
def varied(x, scale, keep):
    image = jax.lax.conv(x[None, None], jnp.array([[[[1.0, -0.0], [0.5, 2.0]]]]), (1, 2), "SAME")[0, 0]
    total, _ = jax.lax.scan(lambda carry, row: (carry + row.sum(), None), 0.0, image)
    picked = jnp.sort(x, axis=0)[jnp.array([2, 0])].at[0, 1].add(total)
    chosen = jax.lax.cond(keep[0], lambda: picked @ picked.T, lambda: jnp.pad(picked[:1, :1], (0, 1)))
    return chosen.astype(jnp.bfloat16), jnp.sqrt(scale)


varied(jnp.arange(12.0).reshape(3, 4), jnp.array([4.0, -1.0]), jnp.array([True, False, True]))
