# Two runs: their flags, their other programs, and what was only renumbered.
--- file kept.hlo
HloModule step, is_scheduled=true
ENTRY main {
  cache = f32[1024] parameter(0), metadata={op_name="cache"}
  x = f32[4] parameter(1), metadata={op_name="x"}
  copy.1 = f32[1024] copy(cache)
  copy.2 = f32[4] copy(x)
  zero = s32[] constant(0)
  new = f32[1024] dynamic-update-slice(copy.1, x, zero), metadata={op_name="jit(step)/dynamic_update_slice" source_file="kv.py" source_line=5}
  ROOT both = (f32[1024], f32[4]) tuple(new, copy.2)
}
--- file donated.hlo
HloModule step, is_scheduled=true, input_output_alias={ {0}: (0, {}, may-alias) }
ENTRY main {
  cache = f32[1024] parameter(0), metadata={op_name="cache"}
  x = f32[4] parameter(1), metadata={op_name="x"}
  copy.1 = f32[4] copy(x)
  zero = s32[] constant(0)
  new = f32[1024] dynamic-update-slice(cache, x, zero), metadata={op_name="jit(step)/dynamic_update_slice" source_file="kv.py" source_line=5}
  ROOT both = (f32[1024], f32[4]) tuple(new, copy.1)
}
--- transcript
hlosh> :load kept.hlo --as kept
kept: 1 computation, 7 instructions
hlosh> :load donated.hlo --as donated
donated: 1 computation, 6 instructions
hlosh> :diff kept donated
kept@1 (input) -> revision 1 (input)
peak 8.0 KiB -> 4.0 KiB (-50%), bytes accessed 8.1 KiB -> 68 bytes (-99%), copies 2 -> 1, kernels 3 -> 2; flops and bytes sent the same
accessed  at peak  copies  source
  -8 KiB   -4 KiB      -1  kv.py:5  lost a copy
instructions: 0 added, 1 removed, 1 changed (operand 1)
the header changed
  - HloModule step, is_scheduled=true
  + HloModule step, is_scheduled=true, input_output_alias={ {0}: (0, {}, may-alias) }
removed in main
  - %copy.1 = f32[1024] copy(%cache)
changed in main
  ~ %new: operand
    - %new = f32[1024] dynamic-update-slice(%copy.1, %x, %zero)
    + %new = f32[1024] dynamic-update-slice(%cache, %x, %zero)
$ cp -r examples/mixer/old/dump fast && chmod -R u+w fast && cp examples/unit/dump/* fast
$ for file in fast/*mix.debug_options; do echo 'xla_cpu_enable_fast_math: true' >> $file; done
hlosh> :diff examples/mixer/old/dump fast
examples/mixer/old/dump (jit_mix) -> fast (jit_mix)
peak, flops, bytes accessed, bytes sent, copies and kernels the same
flag --xla_cpu_enable_fast_math: the default -> true
instructions: no difference
other programs
jit_penalty     only in fast
hlosh> :diff examples/mixer/old/dump fast --module jit_max
error: the two folders do not both have a program 'jit_max'; did you mean 'jit_mix'?
hlosh> :diff examples/mixer/old/dump examples/mixer/new/dump --by scope
examples/mixer/old/dump (jit_mix) -> examples/mixer/new/dump (jit_mix)
peak 8.0 MiB -> 12.0 MiB (+50%), flops 1.07 G -> 2.15 G (+100%), bytes accessed 18.0 MiB -> 30.0 MiB (+67%), kernels 4 -> 6; bytes sent and copies the same
the module names no scope, so this is by function; jax.named_scope gives names
  flops  accessed  at peak  scope
+1.08 G   +12 MiB   +4 MiB  mix    2 dots became 3
instructions: 10 added, 11 removed, 2 changed (shape 1, operand 1, attribute 1)
--by instruction lists them
