# Questions about the modules of examples/layout: remedies, pins, steps, channels, tuples and the CPU.
--- transcript
hlosh> :load examples/layout/transpose_reshape.hlo
transpose_reshape: 1 computation, 4 instructions
hlosh> :run layout-assignment
layout-assignment: 2 layouts changed, 1 copy added (revision 2)
hlosh> :why copy %copy
%copy turns f32[3,4,2] from {2,1,0} into {1,0,2}, 96 bytes, because
  %turned is {2,1,0}: then the transpose moves no data
    %main has parameter 0 in {0,2,1}: the module's entry layout says so
  %flat wants operand 0 in {1,0,2}: then the reshape moves no data
    {0,1} passes through %out, which is elementwise
    %main has the result in {0,1}: the module's entry layout says so
to remove it, one of these
  let %cube take any layout [tried: copies 1 -> 0, moving 96 bytes -> 0 bytes]
    :goto 1
    :pin %cube free
    :run layout-assignment
  let the result take any layout [tried: copies 1 -> 0, moving 96 bytes -> 0 bytes]
    :goto 1
    :pin result free
    :run layout-assignment
hlosh> :copies
1 copy, moving 96 bytes
   moved  runs  copy   shape       cause
96 bytes     1  %copy  f32[3,4,2]  parameter (entry-layout) meets result (entry-layout)

   moved  copies  cause
96 bytes       1  parameter (entry-layout) meets result (entry-layout)
hlosh> :undo
undid 2 (layout-assignment); now at revision 1 (input)
hlosh> :pin result free
pinned: result free
hlosh> :run layout-assignment
layout-assignment: 0 layouts changed, 0 copies added (revision 3)
cost: bytes accessed -192 bytes (-33.3%)
against the last run: copies 1 -> 0, moving 96 bytes -> 0 bytes
hlosh> :unpin
no pins
hlosh> :undo
undid 3 (layout-assignment); now at revision 1 (input)
hlosh> :step layout-assignment 7
1  entry-layout  %cube: parameter 0 gets {0,2,1}: the module's entry layout says so
2  entry-layout  %out: the result gets {0,1}: the module's entry layout says so
3  begin  %main: round 0; the entry layout is in force
4  signature  %cube: it gets {0,2,1} (mandatory): its computation's signature says so (from step 1)
5  result  %out: it gets {0,1} (optional): its computation returns it in this layout (from step 2)
6  spread  %out: {0,1} on it (optional) is propagated, with 1 more waiting (from step 5)
7  same-layout  %out: operand 0 gets {0,1} (mandatory): sqrt has one layout for its operands and result (from step 5)
layout-assignment: at step 7 of 25
hlosh> :list --layout
ENTRY %main (cube: f32[2,3,4]) -> f32[12,2] {
  dimension 0 is fastest, then 2, 1 (step 4)    | %cube = f32[2,3,4]{0,2,1} parameter(0)
  undecided                                     | %turned = f32[3,4,2] transpose(%cube), dimensions={1,2,0}
  undecided                                     | %flat = f32[12,2] reshape(%turned)
  column-major: dimension 0 is fastest (step 5) | ROOT %out = f32[12,2] sqrt(%flat)
}
hlosh> :abort
aborted; now at revision 1
hlosh> :load examples/layout/all_reduce_channel.hlo
all_reduce_channel: 2 computations, 7 instructions
hlosh> :run layout-assignment
layout-assignment: 2 layouts changed, 2 copies added (revision 2)
cost: bytes accessed +240 bytes (+100.0%)
hlosh> :list
ENTRY %main (by_cols: f32[3,5], by_rows: f32[3,5]) -> f32[3,5] {
  %by_cols = f32[3,5]{0,1} parameter(0)
  %by_rows = f32[3,5]{1,0} parameter(1)
  %left = f32[3,5]{0,1} all-reduce(%by_cols), channel_id=7, replica_groups={{0}}, to_apply=%larger
  %copy = f32[3,5]{0,1} copy(%by_rows)
  %right = f32[3,5]{0,1} all-reduce(%copy), channel_id=7, replica_groups={{0}}, to_apply=%larger
  ROOT %copy.1 = f32[3,5]{1,0} copy(%right)
}
... and 1 other computation; see :list --computations
hlosh> :channels
channel  kind        carries        decided by  used by
7        all-reduce  f32[3,5]{0,1}  %left       %left, %right
hlosh> :load examples/layout/while_token_infeeds.hlo
while_token_infeeds: 3 computations, 17 instructions
hlosh> :run layout-assignment
layout-assignment: 6 layouts changed, 2 copies added (revision 2)
cost: bytes accessed +960 bytes (+200.0%)
hlosh> :find op=copy
in %main
  %copy = f32[6,10]{0,1} copy(%get-tuple-element)
  ROOT %copy.1 = f32[6,10]{1,0} copy(%last)
2 matches
hlosh> :operands %tuple
0  %copy = f32[6,10]{0,1} copy(%get-tuple-element)
1  %get-tuple-element.1 = pred[] get-tuple-element(%first), index=1
2  %get-tuple-element.2 = token[] get-tuple-element(%first), index=2
hlosh> :why layout %spin
%spin{0} is {0,1}: a loop's state has the layout of its body's result
  %refill has the result{0} in {0,1}: its computation got this layout when solved apart from its caller
  %feed_cols{0} is {0,1}: an infeed delivers the layout written on it
hlosh> :load examples/layout/cpu_constant_column_major.hlo
cpu_constant_column_major: 1 computation, 3 instructions
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 1 layout changed, 0 copies added (revision 2)
hlosh> :why layout %weights
%weights is {0,1}: a user needs this layout
  %scores wants operand 1 in {0,1}: on CPU a constant matrix that only multiplies vectors is column-major
hlosh> :load examples/layout/cpu_gather_scatter_minor.hlo
cpu_gather_scatter_minor: 2 computations, 6 instructions
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 2 layouts changed, 2 copies added (revision 2)
cost: bytes accessed +192 bytes (+66.7%)
hlosh> :why copy %copy
%copy turns f32[3,4] from {1,0} into {0,1}, 48 bytes, because
  %part is {1,0}: its computation's signature says so
    %main has parameter 0 in {1,0}: the module's entry layout says so
  %whole wants operand 0 in {0,1}: on CPU the gathered dimension, 1, must be the most major
to remove it, one of these
  let %part take any layout [tried: copies 2 -> 1, moving 96 bytes -> 48 bytes]
    :goto 1
    :pin %part free
    :run cpu-layout-assignment
  shard so that %whole works along the dimension that the other side has most major [untried]
