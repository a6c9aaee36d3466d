# What :xla and StableHLO do before they need JAX, and when Python fails. tests/python has the rest.
--- file m.hlo
HloModule m
ENTRY e {
  x = f32[2,3] parameter(0)
  t = (f32[2,3]) tuple(x)
  g = f32[2,3] get-tuple-element(t), index=0
  ROOT n = f32[2,3] negate(g)
}
--- file elided.hlo
HloModule elided
ENTRY e {
  ROOT c = f32[100] constant({...})
}
--- file callback.hlo
HloModule callback
ENTRY e {
  ROOT c = f32[] custom-call(), custom_call_target="xla_python_cpu_callback", backend_config="94558"
}
--- file m.mlir
Here it is:
[rank0]: module @m {
[rank0]:   func.func public @main(%x: tensor<2xf32>) -> tensor<2xf32> {
[rank0]:     return %x : tensor<2xf32>
[rank0]:   }
[rank0]: }
--- transcript
hlosh> :load m.hlo
m: 1 computation, 4 instructions
hlosh> :set python no-such-python
hlosh> :xla compile
error: this needs Python with JAX, and no-such-python cannot be started; pip install jax, and name that Python with :set python PATH or $HLOSH_PYTHON
hlosh> :load m.mlir
error: m.mlir is StableHLO, which jaxlib converts: this needs Python with JAX, and no-such-python cannot be started; pip install jax, and name that Python with :set python PATH or $HLOSH_PYTHON
hlosh> :set python tests/data/python/aborts
hlosh> :xla compile
error: tests/data/python/aborts ended with signal 6 (Aborted); the next command starts it again
  F0000 00:00:00.000000 1 check.cc:7] Check failed: it holds
hlosh> :xla check
error: not checked: tests/data/python/aborts ended with signal 6 (Aborted); the next command starts it again
  F0000 00:00:00.000000 1 check.cc:7] Check failed: it holds
hlosh> :set python tests/data/python/prints-rubbish
hlosh> :xla time
error: tests/data/python/prints-rubbish printed 'Welcome to this environment' in place of an answer; name a plain Python with :set python PATH
hlosh> :set python tests/data/python/lies
hlosh> :xla culprit
error: not checked: tests/data/python/lies printed 'hlosh 5 3' in place of an answer; name a plain Python with :set python PATH
hlosh> :set python tests/data/python/hangs
hlosh> :set xla-seconds 1
hlosh> :xla compile
error: tests/data/python/hangs gave no answer in 1 s, and was stopped; :set xla-seconds allows longer
hlosh> :log
  rev  pass   instructions  copies  collectives
*   1  input             4       0            0
hlosh> :xla compile fast=true
error: 'fast=true' is no flag; write one as in xla_cpu_enable_fast_math=true
hlosh> :pin %t {0,1}
pinned: %t {0,1}
hlosh> :xla compile
error: XLA takes no pin like '%t {0,1}'; pin an instruction that gives one array
hlosh> :unpin
no pins
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 0 layouts changed, 0 copies added (revision 2)
hlosh> :xla compile
error: XLA cannot be given revision 2 faithfully, since its layouts are assigned; revision 1 can be, so :goto 1
hlosh> :set python tests/data/python/answers
hlosh> :load m.mlir
m-2: 1 computation, 1 instruction
hlosh> :save m.mlir
error: m.mlir holds more than the text of a module, which would be lost; name another file, or replace it with --force
hlosh> :load elided.hlo
elided: 1 computation, 1 instruction
hlosh> :xla compile
error: XLA cannot be given this module faithfully, since the values of %c were left out, for want of --xla_dump_large_constants; load its StableHLO, or its state before optimizations
hlosh> :load callback.hlo
callback: 1 computation, 1 instruction
hlosh> :xla time
error: %c reaches outside the program, which hlosh does not let XLA run; :extract a part without it
hlosh> :load examples/embed/dump
jit_embed: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :xla compile
error: XLA cannot be given revision 2 faithfully, since it has a schedule; revision 1 can be, so :goto 1
