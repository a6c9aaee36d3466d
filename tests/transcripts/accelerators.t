# Library calls, kernels, padding, asynchronous collectives and fusion, on modules in the forms of GPUs and TPUs.
--- file calls.hlo
HloModule calls, is_scheduled=true
ENTRY main {
  a = f32[8,4]{1,0} parameter(0)
  b = f32[4,6]{1,0} parameter(1)
  bias = f32[6]{0} parameter(2)
  mm = (f32[8,6]{1,0}, s8[1048576]{0}) custom-call(a, b, bias), custom_call_target="__cublas$lt$matmul", backend_config={"gemm_backend_config":{"alpha_real":2,"beta":0,"epilogue":"BIAS_RELU","dot_dimension_numbers":{"lhs_contracting_dimensions":["1"],"rhs_contracting_dimensions":["0"]}}}
  ROOT product = f32[8,6]{1,0} get-tuple-element(mm), index=0
}
--- file plain.hlo
HloModule plain
ENTRY main {
  a = f32[8,4] parameter(0)
  b = f32[4,6] parameter(1)
  bias = f32[6] parameter(2)
  d = f32[8,6] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  twice = f32[8,6] add(d, d)
  wide = f32[8,6] broadcast(bias), dimensions={1}
  sum = f32[8,6] add(twice, wide)
  zero = f32[] constant(0)
  zeros = f32[8,6] broadcast(zero), dimensions={}
  ROOT relu = f32[8,6] maximum(sum, zeros)
}
--- file opaque.hlo
HloModule opaque, is_scheduled=true
ENTRY main {
  x = f32[128]{0} parameter(0)
  told = f32[128]{0} custom-call(x), custom_call_target="tpu_custom_call", backend_config={"custom_call_config":{"body":"AAAA","cost_estimate":{"flops":"700","transcendentals":"0","bytes_accessed":"1024"}}}
  ROOT silent = f32[128]{0} custom-call(told), custom_call_target="tpu_custom_call", backend_config={"custom_call_config":{"body":"AAAA"}}
}
--- file async.hlo
HloModule async, is_scheduled=true, num_partitions=2
plus {
  l = f32[] parameter(0)
  r = f32[] parameter(1)
  ROOT s = f32[] add(l, r)
}
ENTRY main {
  g = f32[16,4]{1,0} parameter(0)
  cut = ((f32[16,4]{1,0}), f32[8,4]{1,0}) reduce-scatter-start(g), channel_id=1, replica_groups={{0,1}}, use_global_device_ids=true, dimensions={0}, to_apply=plus, metadata={source_file="m.py" source_line=3}
  busy = f32[16,4]{1,0} multiply(g, g)
  part = f32[8,4]{1,0} reduce-scatter-done(cut)
  sync = f32[16,4]{1,0} all-reduce-start(busy), channel_id=2, replica_groups={{0,1}}, use_global_device_ids=true, to_apply=plus, backend_config={"collective_backend_config":{"is_sync":true}}
  idle = f32[8,4]{1,0} negate(part)
  total = f32[16,4]{1,0} all-reduce-done(sync)
  ROOT out = (f32[8,4]{1,0}, f32[16,4]{1,0}) tuple(idle, total)
}
--- file loop.hlo
HloModule loop, is_scheduled=true
going {
  s = (s32[], f32[4]{0}) parameter(0)
  i = s32[] get-tuple-element(s), index=0
  n = s32[] constant(100)
  ROOT more = pred[] compare(i, n), direction=LT
}
step {
  t = (s32[], f32[4]{0}) parameter(0)
  j = s32[] get-tuple-element(t), index=0
  one = s32[] constant(1)
  next = s32[] add(j, one)
  v = f32[4]{0} get-tuple-element(t), index=1
  e = f32[4]{0} exponential(v)
  w = f32[4]{0} negate(e)
  ROOT u = (s32[], f32[4]{0}) tuple(next, w)
}
ENTRY main {
  x = f32[4]{0} parameter(0)
  zero = s32[] constant(0)
  start = (s32[], f32[4]{0}) tuple(zero, x)
  ROOT l = (s32[], f32[4]{0}) while(start), condition=going, body=step
}
--- file moved.hlo
HloModule moved, is_scheduled=true
turn {
  p = f32[6,1,10]{2,1,0} parameter(0)
  ROOT t = f32[10,6,1]{2,1,0} transpose(p), dimensions={2,0,1}
}
relaid {
  q = f32[6,1,10]{2,1,0} parameter(0)
  c = f32[6,1,10]{0,1,2} copy(q)
  ROOT n = f32[6,1,10]{0,1,2} negate(c)
}
ENTRY main {
  x = f32[6,1,10]{2,1,0} parameter(0)
  moves = f32[10,6,1]{2,1,0} fusion(x), kind=kInput, calls=turn
  stays = f32[1,6,10]{2,1,0} transpose(x), dimensions={1,0,2}
  f = f32[6,1,10]{0,1,2} fusion(x), kind=kLoop, calls=relaid
  ROOT all = (f32[10,6,1]{2,1,0}, f32[1,6,10]{2,1,0}, f32[6,1,10]{0,1,2}) tuple(moves, stays, f)
}
--- file suspect.hlo
HloModule suspect
keep {
  old = f32[] parameter(0)
  ROOT new = f32[] parameter(1)
}
ENTRY main {
  a = f32[4,2,3]{2,1,0} parameter(0)
  i = s32[5,1]{1,0} parameter(1)
  u = f32[5,3,2]{2,1,0} parameter(2)
  s = f32[4,2,3]{2,1,0} scatter(a, i, u), update_window_dims={2,1}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=keep
  ROOT t = (f32[4,2,3]{2,1,0:S(1)}) tuple(s)
}
--- file x.cpu_after_optimizations.txt
HloModule apart, is_scheduled=true
spread {
  p = f32[8]{0} parameter(0)
  b = f32[8,8]{1,0} broadcast(p), dimensions={0}
  ROOT n = f32[8,8]{1,0} negate(b)
}
ENTRY main {
  x = f32[8]{0} parameter(0)
  e = f32[8]{0} exponential(x)
  f = f32[8,8]{1,0} fusion(e), kind=kLoop, calls=spread
  d = f32[8,8]{1,0} dot(f, f), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  ROOT r = f32[8,8]{1,0} abs(d)
}
--- transcript
hlosh> :load plain.hlo
plain: 1 computation, 10 instructions
hlosh> :load calls.hlo
calls: 1 computation, 5 instructions, for the GPU
hlosh> :kernels
1 kernel
kernel  flops      bytes  runs  kind
%mm       384  440 bytes     1  a cuBLASLt matrix product
hlosh> :show %mm
%mm = (f32[8,6]{1,0}, s8[1048576]{0}) custom-call(%a, %b, %bias), custom_call_target="__cublas$lt$matmul"
  kernel       a cuBLASLt matrix product
  scratch      1 MiB, the last element of its result
  computes     2 * dot(A, B) + bias, then relu
  config       lhs_contracting_dimensions 1, rhs_contracting_dimensions 0
  in           %main (the entry)
  operands     %a     parameter, f32[8,4]{1,0}
               %b     parameter, f32[4,6]{1,0}
               %bias  parameter, f32[6]{0}
  users        %product  get-tuple-element, f32[8,6]{1,0}
  size         1.0 MiB
  layout       {0} f32[8,6]{1,0}   row-major
               {1} s8[1048576]{0}  row-major
  replication  unique
hlosh> :check plain calls
same: plain@1 (input) and revision 1 (input) agree within rounding on 19 sets of random arguments
hlosh> :load opaque.hlo
opaque: 1 computation, 3 instructions, for the TPU
hlosh> :cost
opaque: flops 700+?, transcendentals ?, bytes accessed 2 KiB, bytes sent 0
flops  transcendentals  bytes accessed   share
  700                0           1 KiB  100.0%  %told  custom-call (as it declares)
    ?                ?           1 KiB       ?  %silent  custom-call
the cost of 1 kernel is as declared there, and not checked
not known: %silent, a cost that is not declared, in a call to tpu_custom_call
hlosh> :kernels
2 kernels
kernel   flops  bytes  runs  kind             fused inside
%told      700  1 KiB     1  a Pallas kernel  (its cost is as it declares)
%silent      ?  1 KiB     1  a Pallas kernel
hlosh> :load async.hlo
async: 3 computations, 13 instructions
hlosh> :collectives
across 2 partitions (from the header)
collective  kind                  groups   mode              bytes  runs  before  after       meanwhile                      source
%cut        reduce-scatter-start  {{0,1}}  flattened_id  256 bytes     1  unique  unique      1 kernel, 64 flops, 768 bytes  m.py:3
%sync       all-reduce-start      {{0,1}}  flattened_id  256 bytes     1  unique  replicated  blocks

none is known to be redundant, and none runs under a condition that may differ

kind                  count  runs      bytes
reduce-scatter-start      1     1  256 bytes
all-reduce-start          1     1  256 bytes

groups        count  runs      bytes
1 group of 2      2     2  512 bytes
hlosh> :find op=reduce-scatter-start
in %main
  %cut = ((f32[16,4]{1,0}), f32[8,4]{1,0}) reduce-scatter-start(%g), channel_id=1, replica_groups={{0,1}}, use_global_device_ids=true, dimensions={0}, to_apply=%plus
1 match
hlosh> :find op=reduce*-done
in %main
  %part = f32[8,4]{1,0} reduce-scatter-done(%cut)
1 match
hlosh> :load loop.hlo
loop: 3 computations, 16 instructions
hlosh> :kernels
4 kernels, launched 401 times
kernel  flops      bytes  runs  kind
%more     101  909 bytes   101  a loop over its output
%next     100    1.2 KiB   100  a loop over its output
%e          0    3.1 KiB   100  a loop over its output
%w        400    3.1 KiB   100  a loop over its output
each of the 100 trips of %l launches 4 kernels, of which 4 touch less than 64 KiB; starting them may take longer than their work
hlosh> :kernels --by kind --sort runs
4 kernels, launched 401 times
kernels  flops    bytes  runs  kind
      4    601  8.3 KiB   401  a loop over its output
each of the 100 trips of %l launches 4 kernels, of which 4 touch less than 64 KiB; starting them may take longer than their work
hlosh> :padding
nothing is padded: no layout here has tiles, which only the TPU's compiler assigns
hlosh> :load moved.hlo
moved: 3 computations, 10 instructions
hlosh> :copies
2 copies, moving 480 bytes
    moved  runs  copy    shape        cause
240 bytes     1  %moves  f32[6,1,10]  layout  transposes, in %t
240 bytes     1  %c      f32[6,1,10]  layout  {2,1,0} to {0,1,2}, inside %f, with no buffer of its own

    moved  copies  cause
480 bytes       2  layout
hlosh> :load suspect.hlo
suspect: 2 computations, 7 instructions
hlosh> :verify --layouts
suspect.hlo:10:3: warning: update_window_dims is not sorted; XLA's verifier refuses that, but the GPU's layout normalization writes it
  %s = f32[4,2,3]{2,1,0} scatter(%a, %i, %u), update_window_dims={2,1}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=%keep
suspect.hlo:11:3: error: memory space of %t{0}: expected 0, like the buffer that it passes on, found 1
  ROOT %t = (f32[4,2,3]{2,1,0:S(1)}) tuple(%s)
error: the module has 1 error, 1 warning; :run layout-assignment makes layouts agree
hlosh> :load examples/tiles.hlo
jit_spread: 2 computations, 11 instructions, for the TPU
hlosh> :find bytes>100MiB op=copy
in %main
  %rows = f32[1048576,3]{1,0:T(8,128)} copy(%points)
1 match
hlosh> :copies
2 copies, moving 512 MiB
    moved  runs  copy    shape           source                 argument  cause
  512 MiB     1  %rows   f32[1048576,3]  cloud.py:8 (inferred)  points    layout
512 bytes     1  %fetch  f32[3]          cloud.py:8 (inferred)  centre    move    from space 0 to space 1

    moved  copies  cause
  512 MiB       1  layout
512 bytes       1  move

  moved  copies  source
512 MiB       2  cloud.py:8
hlosh> :stats
jit_spread: 11 instructions in 2 computations, 1 fusion body; scheduled
entry %main: 6 instructions, 2 parameters of 16.0 MiB, a result of 512 MiB
largest array: %p, f32[1048576,3], 512 MiB
count  opcode
    4  parameter
    1  broadcast
    1  copy
    1  copy-done
    1  copy-start
    1  fusion
    1  multiply
    1  subtract
hlosh> :padding --by source
5 values padded; of the peak of 528 MiB, padding is 504 MiB
   wasted   laid out  values  source
 1000 MiB    1.0 GiB       3  cloud.py:8 (50% inferred)
    4 MiB     16 MiB       1  points                     an argument
500 bytes  512 bytes       1  centre                     an argument
hlosh> :load x.cpu_after_optimizations.txt
apart: 2 computations, 8 instructions, for the CPU
hlosh> :why not fused %e
%e is not fused into %f
  a rule of the CPU's fusion pass: exponential is expensive, and the broadcast %b would compute each element many times
hlosh> :why not fused %r %d
%d is not fused into %r
  a rule of the CPU's fusion pass: it fuses no dot into a loop
hlosh> :why not fused %e %r
%e is not fused into %r
  a fact of the module: they are not neighbours: between them lie %f, %d
hlosh> :why not fused %b %n
%b and %n were fused
  both are in %f
hlosh> :why not fused %x
%x is not fused into %e
  a fact of the module: %x is a parameter, so there is nothing to compute
hlosh> :why not fused %r
error: nothing uses %r, so there is nothing to fuse it into; ask about one of its operands
$ cp x.cpu_after_optimizations.txt unknown.hlo; hlosh unknown.hlo -c ':why not fused %e'
%e is not fused into %f
  hlosh cannot tell why
  an obstacle, not proof: the broadcast %b reads each element many times, so the work would be repeated
for XLA's own words, dump with --xla_dump_fusion_visualization=true on the CPU, or --xla_dump_hlo_pass_re=.* on the GPU, and :load the folder
hlosh> :load examples/conv/dump
jit_block: 6 revisions from 6 snapshots, for the GPU
hlosh> :log
  rev  pass                             instructions      copies      collectives
    1  input                                       4           0                0
    2  passes-before-layout-assignment             5  +1       0                0
    3  layout-assignment                           8  +3       3  +3            0
    4  passes-before-priority-fusion               8           0  -3            0
    5  priority-fusion                            10  +2       0                0
*   6  last-passes                                14  +4       0                0
hlosh> :why layout %wrapped_transpose
as of revision 3, XLA's pass, replayed as gpu-layout-assignment, where this transpose was the copy %copy (inferred)
%copy is {1,3,2,0}, because
  %cudnn-conv wants operand 0 in {1,3,2,0}: on this GPU cuDNN wants the features last (NHWC) (conv.py:17)
hlosh> :cost --top 1
jit_block: flops 7.22 G, transcendentals 6.42 M, bytes accessed 147 MiB, bytes sent 0
 flops  transcendentals  bytes accessed   share
7.22 G                0        49.1 MiB  100.0%  %cudnn-conv.1  custom-call  conv.py:17
and 3 more; --top N lists them
hlosh> :goto 4
now at revision 4 (passes-before-priority-fusion)
hlosh> :verify --layouts
no errors in 8 instructions
