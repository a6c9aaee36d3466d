# Each kind of finding, repeats that merge, and programs that have none.
--- file loop.hlo
HloModule loop, is_scheduled=true, replica_count=4
test {
  s = (s32[], f32[256,1024], f32[1024,1024], f32[1024,1024]) parameter(0)
  i = s32[] get-tuple-element(s), index=0
  n = s32[] constant(20)
  ROOT go = pred[] compare(i, n), direction=LT
}
body {
  t = (s32[], f32[256,1024], f32[1024,1024], f32[1024,1024]) parameter(0)
  k = s32[] get-tuple-element(t), index=0
  one = s32[] constant(1)
  next = s32[] add(k, one)
  w = f32[256,1024] get-tuple-element(t), index=1
  x = f32[1024,1024] get-tuple-element(t), index=2
  part = f32[256,1024] slice(x), slice={[0:256], [0:1024]}
  same = f32[1024,1024] all-gather(w), replica_groups={}, dimensions={0}, metadata={op_name="jit(f)/op" source_file="m.py" source_line=4}
  varies = f32[1024,1024] all-gather(part), replica_groups={}, dimensions={0}, metadata={op_name="jit(f)/op" source_file="m.py" source_line=5}
  turned = f32[1024,1024]{0,1} copy(x), metadata={op_name="jit(f)/op" source_file="m.py" source_line=6}
  back = f32[1024,1024]{1,0} copy(turned), metadata={op_name="jit(f)/op" source_file="m.py" source_line=6}
  y = f32[1024,1024] add(same, back), metadata={op_name="jit(f)/op" source_file="m.py" source_line=7}
  ROOT u = (s32[], f32[256,1024], f32[1024,1024], f32[1024,1024]) tuple(next, w, y, varies)
}
ENTRY e {
  a = f32[256,1024] parameter(0)
  nought = s32[] constant(0)
  zero = s32[] copy(nought)
  own = f32[] parameter(1)
  b = f32[1024,1024] broadcast(own), dimensions={}
  c = f32[1024,1024] iota(), iota_dimension=1
  start = (s32[], f32[256,1024], f32[1024,1024], f32[1024,1024]) tuple(zero, a, b, c)
  loop = (s32[], f32[256,1024], f32[1024,1024], f32[1024,1024]) while(start), condition=test, body=body, backend_config={"known_trip_count":{"n":"20"}}
  ROOT r = f32[1024,1024] get-tuple-element(loop), index=2
}
--- file odd.hlo
HloModule odd
ENTRY e {
  x = f32[2000,1000] constant({...}), metadata={op_name="jit(f)/op" source_file="m.py" source_line=2}
  ROOT y = f32[2000,1000] frobnicate(x), metadata={op_name="jit(f)/op" source_file="m.py" source_line=3}
}
--- transcript
hlosh> :load loop.hlo
loop: 3 computations, 26 instructions
hlosh> :findings
 1  80 MiB: the all-gather over all devices sends the same data in each of 20 trips
    m.py:4  :why collective %same
 2  160 MiB, in 2 places: 4 MiB is transposed inside a loop, 20 times
    m.py:6  :why copy %turned
hlosh> :assert no findings donation
hlosh> :assert no findings invariant
 1  80 MiB: the all-gather over all devices sends the same data in each of 20 trips
    m.py:4  :why collective %same
error: assertion failed: 1 finding
hlosh> :assert no findings slow
error: assertion not proved: slow was not sought: that takes a :profile
hlosh> :assert no findings slwo
error: a kind of finding must be donation, loop-copy, peak, checkpoint, involuntary, redundant, invariant, replicated, padding, slow, dtype, constant, unrolled, recompiled or verifier, not 'slwo'
hlosh> :load odd.hlo
odd: 1 computation, 2 instructions
hlosh> :findings
 1  1 fault: the verifier says: %y: unknown opcode 'frobnicate', so it is not checked and passes leave it alone
    m.py:3  :verify
 2  7.6 MiB: f32[2000,1000] is captured as a constant, and not passed as an argument
    m.py:2  :find op=constant --sort size
not sought (donation, loop-copy): XLA has not inserted its copies yet
not sought (peak, checkpoint): XLA has not fused and scheduled this revision yet
hlosh> :load examples/decode/dump
jit_decode: 9 revisions from 9 snapshots, for the CPU
hlosh> :findings
 1  8 MiB: the argument `cache` is copied, since it is not donated
    :why copy %copy.3
--all adds 1 small finding
hlosh> :goto 1
now at revision 1 (input)
hlosh> :assert no findings donation
error: assertion not proved: donation was not sought: XLA has not inserted its copies yet
hlosh> :load examples/decode/fixed
jit_decode-4: 7 revisions from 9 snapshots, for the CPU
hlosh> :findings
nothing stands out
hlosh> :assert no findings
hlosh> :load examples/split/dump
jit_layer: 4 revisions from 4 snapshots, for the CPU
hlosh> :findings --all
 1  64 KiB: f32[256,64] is gathered whole and then sliced (involuntary full rematerialization)
    split.py:18  :why collective %all-gather
 2  128 KiB: one line holds 73% of the peak of 176 KiB
    split.py:19  :why alive %all-gather.1
 3  64 KiB: each of 8 devices holds all of f32[256,64]
    split.py:19  :sharding
not sought (slow): that takes a :profile
hlosh> :load examples/sgd/dump
jit_update: 6 revisions from 7 snapshots, for the CPU
hlosh> :findings
 1  256 KiB: the all-reduce over 'data' sends what is already the same on those devices
    sgd.py:23  :why replication %psum_invariant.14
--all adds 2 small findings
hlosh> :load examples/widen/dump
jit_predict: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :findings
 1  4.30 G flops: bf16 is widened to f32 by a NumPy scalar or another f32 scalar at widen.py:15
    widen.py:15  :why dtype
--all adds 1 small finding
hlosh> :load examples/serve/dump
jit_score: 2 revisions from 2 snapshots, for the CPU (also here: jit_score (--module 6), jit_score (--module 8), jit_score (--module 0), jit_score (--module 2))
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :findings
 1  5 compilations: it was compiled 5 times: tokens was s32[5], s32[9], s32[12] and 2 more
    jit_score  :compiles
--all adds 2 small findings
hlosh> :load examples/rollout/dump
jit_rollout: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :assert no findings unrolled
hlosh> :assert no findings unrolled --all
 1  240 instructions: a Python loop seems to be unrolled 120 times, which slows compiling
    rollout.py:10  :compiles
error: assertion failed: 1 finding
hlosh> :load examples/layers/dump
jit_loss: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :findings
 1  18.1 GiB: layer*/attention holds 98% of the peak of 18.5 GiB
    layers.py:11  :why alive %wrapped_broadcast
hlosh> :load examples/tiles.hlo
jit_spread: 2 computations, 11 instructions, for the TPU
hlosh> :findings
 1  1000 MiB, in 3 places: 12 MiB of data takes 512 MiB, since its last dimension, 3, is padded to 128
    cloud.py:8 (inferred)  :padding
 2  512 MiB: one line holds 97% of the peak of 528 MiB
    cloud.py:8  :why alive %rows
--all adds 1 small finding
hlosh> :load examples/embed/profile
jit_embed: 5 computations, 20 instructions, for the CPU
a step takes 200 ms, over 3 steps on 1 device; :time says where it goes
hlosh> :set device flops=2e11,bandwidth=2e10
hlosh> :findings
 1  75.0 ms: a loop over its output reaches only 8.0% of the device's limit
    embed.py:14  :show %compare_convert_fusion
--all adds 1 small finding
