# Faults that XLA's verifier lets through are warnings: passes run, and leave the instruction alone.
--- file loop.hlo
HloModule loop
body {
  state = (s32[], f32[2]) parameter(0)
  i = s32[] get-tuple-element(state), index=0
  unused = s32[] negate(i)
  ROOT next = (s32[]) tuple(i)
}
more {
  so_far = (s32[], f32[2]) parameter(0)
  ROOT no = pred[] constant(false)
}
ENTRY main {
  first = (s32[], f32[2]) parameter(0)
  ROOT loop = (s32[]) while(first), condition=more, body=body
}
--- file growing.hlo
HloModule growing
longer {
  state = (f32[2], f32[2]) parameter(0)
  a = f32[2] get-tuple-element(state), index=0
  b = f32[2] get-tuple-element(state), index=1
  ab = f32[4] concatenate(a, b), dimensions={0}
  ROOT next = (f32[2], f32[2], f32[4], f32[2]) tuple(a, b, ab, b)
}
more {
  so_far = (f32[2], f32[2]) parameter(0)
  ROOT yes = pred[] constant(true)
}
packing {
  bare = f32[2] parameter(0)
  ROOT packed = (f32[2], f32[2]) tuple(bare, bare)
}
again {
  ignored = f32[2] parameter(0)
  ROOT always = pred[] constant(true)
}
ENTRY main {
  x = f32[2] constant({1, 2})
  first = (f32[2], f32[2]) tuple(x, x)
  grows = (f32[2], f32[2], f32[4], f32[2]) while(first), condition=more, body=longer
  packs = (f32[2], f32[2]) while(x), condition=again, body=packing
  p = f32[2] get-tuple-element(grows), index=3
  q = f32[2] get-tuple-element(packs), index=1
  ROOT sum = f32[2] add(p, q)
}
--- file batches.hlo
HloModule batches, input_output_alias={ {}: (0, {}) }
ENTRY main {
  rows = f32[2,5] parameter(0)
  three = s32[3,1] parameter(1)
  two = s32[2,1] parameter(2)
  into = f32[2] gather(rows, two), offset_dims={}, collapsed_slice_dims={1}, start_index_map={0}, operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1, slice_sizes={1,1}
  ROOT uneven = f32[3] gather(rows, three), offset_dims={}, collapsed_slice_dims={1}, start_index_map={1}, operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1, slice_sizes={1,1}
}
--- transcript
hlosh> :load loop.hlo
loop: 3 computations, 8 instructions
hlosh> :verify --layouts
loop.hlo:14:3: warning: its body gives another shape than it takes; XLA's verifier lets this through, and passes leave it alone
  ROOT %loop = (s32[]) while(%first), condition=%more, body=%body
no errors in 8 instructions, 1 warning
hlosh> :run dce,simplify-while-loops,while-loop-invariant-code-motion,while-loop-concat-code-motion
dce: 1 instruction removed, 7 left (revision 2)
cost, as far as known: flops 1+? -> 0, bytes accessed 8 bytes+? -> 0
simplify-while-loops: nothing changed (revision 3)
while-loop-invariant-code-motion: nothing changed (revision 4)
while-loop-concat-code-motion: nothing changed (revision 5)
hlosh> :why not simplify-while-loops
simplify-while-loops would change nothing; it passes over:
  loop  %loop: its body gives another shape than it takes
hlosh> :why replication %loop
across several replicas (nothing gives the count; see :set replicas)
%loop{0} is unique; the difference begins at %loop{0}
  %loop{0} has a fault: its body gives another shape than it takes
hlosh> :assert peak-bytes > 0
hlosh> :eval
error: cannot evaluate %loop: its body gives another shape than it takes
hlosh> :run layout-assignment
error: the state of %loop can have no layout, since its body gives another shape than it takes; mend it with :edit

hlosh> :load growing.hlo
growing: 5 computations, 18 instructions
hlosh> :run simplify-while-loops,while-loop-invariant-code-motion,while-loop-concat-code-motion
simplify-while-loops: nothing changed (revision 2)
while-loop-invariant-code-motion: nothing changed (revision 3)
while-loop-concat-code-motion: nothing changed (revision 4)
hlosh> :why not while-loop-concat-code-motion
while-loop-concat-code-motion would change nothing; it passes over:
  loop  %grows: its body gives another shape than it takes
  loop  %packs: its body gives another shape than it takes
hlosh> :why not while-loop-invariant-code-motion %ab
while-loop-invariant-code-motion leaves %ab: its loop %grows has a fault
  loop  %grows: its body gives another shape than it takes

hlosh> :load batches.hlo
batches: 1 computation, 5 instructions
hlosh> :verify
batches.hlo: warning: header: input_output_alias: expected a result as large as f32[2,5] of parameter 0, found f32[3]
batches.hlo:6:3: warning: its indices point into a batching dimension; XLA's verifier lets this through, and passes leave it alone
  %into = f32[2] gather(%rows, %two), offset_dims={}, collapsed_slice_dims={1}, start_index_map={0}, operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1, slice_sizes={1,1}
batches.hlo:7:3: warning: a batching dimension has another size in the indices than in the array; XLA's verifier lets this through, and passes leave it alone
  ROOT %uneven = f32[3] gather(%rows, %three), offset_dims={}, collapsed_slice_dims={1}, start_index_map={1}, operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1, slice_sizes={1,1}
no errors in 5 instructions, 3 warnings
hlosh> :eval
error: cannot evaluate %into: its indices point into a batching dimension
hlosh> :run layout-assignment
layout-assignment: 0 layouts changed, 0 copies added (revision 2)
