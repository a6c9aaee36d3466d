# One revision of this dump inlines a call and rewrites what is around it. The program wrote the all-reduce; no pass did.
--- transcript
hlosh> :load examples/sgd/dump
jit_update: 6 revisions from 7 snapshots, for the CPU
hlosh> :blame %psum_invariant.15
in the input (revision 1) as %psum_invariant.11, from sgd.py:23
renamed by passes-before-spmd-partitioning (revision 2) to %psum_invariant.9: sharding [inferred]
renamed by spmd-partitioning (revision 3) to %psum_invariant.13: sharding [inferred]
inlined by passes-before-fusion (revision 4) into %main.0_spmd as %psum_invariant.15: layout [inferred]
