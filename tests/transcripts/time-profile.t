# A profile that JAX wrote, by itself and with the dump of the same run.
--- transcript
hlosh> :load examples/embed/profile --module jit_embd
error: no program 'jit_embd' ran in examples/embed/profile/host.xplane.pb; it has jit_embed
hlosh> :load examples/embed/profile --module 12
jit_embed: 5 computations, 20 instructions, for the CPU
a step takes 200 ms, over 3 steps on 1 device; :time says where it goes
hlosh> :modules
* jit_embed  revision 1 of 1, 20 instructions, for the CPU

in all  program in the profile  --module
601 ms  jit_embed               12        this one
hlosh> :load examples/embed/dump --as dumped
dumped: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :goto 1
now at revision 1 (input)
hlosh> :profile examples/embed/fixed-profile
error: the jit_embed of examples/embed/fixed-profile/host.xplane.pb is another program: the module lacks 1 of the 3 instructions that it timed, first %gather_bitcast_fusion; dump and profile in one run, or :load the profile by itself
hlosh> :profile examples/embed/profile
now at dumped@2, which is what ran
a step takes 200 ms, over 3 steps on 1 device; :time says where it goes
hlosh> :blame %ynn_fusion.1
created by optimizations (revision 2) as %ynn_fusion.1, from embed.py:14
hlosh> :profile examples/embed/dump
error: examples/embed/dump holds no .xplane.pb; give the folder that jax.profiler.trace wrote
