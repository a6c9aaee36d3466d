# The text of every command, on an example and a dump.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :modules
* train_step  revision 1 of 1, 49 instructions
hlosh> :verify
no errors in 49 instructions
hlosh> :stats
train_step: 49 instructions in 5 computations
entry %main: 22 instructions, 3 parameters of 14 KiB, a result of 8.0 KiB
largest array: %w, f32[64,32], 8 KiB
count  opcode
    9  parameter
    7  get-tuple-element
    6  constant
    4  subtract
    3  all-reduce
    3  dot
    3  multiply
    3  tuple
    2  add
    2  broadcast
    2  reduce
    1  abs
    1  compare
    1  maximum
    1  transpose
and 1 more; --all lists them
hlosh> :list
ENTRY %main (weights: f32[64,32], inputs: f32[16,64], targets: f32[16,32]) -> (f32[64,32], f32[]) {
  %weights = f32[64,32]{1,0} parameter(0), parameter_replication={true}
  %inputs = f32[16,64]{1,0} parameter(1)
  %targets = f32[16,32]{1,0} parameter(2)
  %start = s32[] constant(0)
  %first_state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) tuple(%start, %weights, %inputs, %targets)
  %loop = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) while(%first_state), condition=%condition, body=%body
  %trained = f32[64,32]{1,0} get-tuple-element(%loop), index=1
  %batch = f32[16,64]{1,0} get-tuple-element(%first_state), index=2
  %output = f32[16,32]{1,0} dot(%batch, %trained), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  %error = f32[16,32]{1,0} subtract(%output, %targets)
  %error.1 = f32[16,32]{1,0} subtract(%output, %targets)
  %squared = f32[16,32]{1,0} multiply(%error, %error.1)
  %zero = f32[] constant(0)
  %local_loss = f32[] reduce(%squared, %zero), dimensions={0,1}, to_apply=%sum
  %loss = f32[] all-reduce(%local_loss), replica_groups={{0,1,2,3}}, to_apply=%sum
  %size = f32[16,32]{1,0} abs(%error)
  %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
  %summed = f32[64,32]{1,0} all-reduce(%trained), replica_groups={{0,1,2,3}}, to_apply=%sum
  %quarter = f32[] constant(0.25)
  %quarters = f32[64,32]{1,0} broadcast(%quarter), dimensions={}
  %averaged = f32[64,32]{1,0} multiply(%summed, %quarters)
  ROOT %result = (f32[64,32]{1,0}, f32[]) tuple(%averaged, %loss)
}
... and 4 other computations; see :list --computations
hlosh> :list body
%body (state: (s32[], f32[64,32], f32[16,64], f32[16,32])) -> (s32[], f32[64,32], f32[16,64], f32[16,32]) {
  %state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) parameter(0)
  %i = s32[] get-tuple-element(%state), index=0
  %w = f32[64,32]{1,0} get-tuple-element(%state), index=1
  %x = f32[16,64]{1,0} get-tuple-element(%state), index=2
  %y = f32[16,32]{1,0} get-tuple-element(%state), index=3
  %guess = f32[16,32]{1,0} dot(%x, %w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  %miss = f32[16,32]{1,0} subtract(%guess, %y)
  %x_t = f32[64,16]{1,0} transpose(%x), dimensions={1,0}
  %local_grad = f32[64,32]{1,0} dot(%x_t, %miss), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  %grad = f32[64,32]{1,0} all-reduce(%local_grad), replica_groups={{0,1,2,3}}, to_apply=%sum
  %rate = f32[] constant(0.001)
  %rates = f32[64,32]{1,0} broadcast(%rate), dimensions={}
  %update = f32[64,32]{1,0} multiply(%grad, %rates)
  %next_w = f32[64,32]{1,0} subtract(%w, %update)
  %one = s32[] constant(1)
  %next_i = s32[] add(%i, %one)
  ROOT %next_state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) tuple(%next_i, %next_w, %x, %y)
}
hlosh> :show %result
ROOT %result = (f32[64,32]{1,0}, f32[]) tuple(%averaged, %loss)
  in           %main (the entry)
  operands     %averaged  multiply, f32[64,32]{1,0}
               %loss      all-reduce, f32[]
  users        none: it is the root
  size         8.0 KiB
  layout       {0} f32[64,32]{1,0}  row-major
               {1} f32[]            a scalar
  replication  replicated
hlosh> :show %x_t
%x_t = f32[64,16]{1,0} transpose(%x), dimensions={1,0}
  in           %body
  called by    %loop  while, 4 elements
  operands     %x  get-tuple-element, f32[16,64]{1,0}
  users        %local_grad  dot, f32[64,32]{1,0}
  size         4 KiB, 1,024 elements
  layout       f32[64,16]{1,0}  row-major
  replication  unique
  source       train.py:13
  scope        train_step
  op name      train_step/while/body/transpose
hlosh> :find op=all-reduce
in %body
  %grad = f32[64,32]{1,0} all-reduce(%local_grad), replica_groups={{0,1,2,3}}, to_apply=%sum
in %main
  %loss = f32[] all-reduce(%local_loss), replica_groups={{0,1,2,3}}, to_apply=%sum
  %summed = f32[64,32]{1,0} all-reduce(%trained), replica_groups={{0,1,2,3}}, to_apply=%sum
3 matches
hlosh> :find bytes>4KiB --sort bytes
in %body
   14.0 KiB  %state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) parameter(0)
   14.0 KiB  ROOT %next_state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) tuple(%next_i, %next_w, %x, %y)
in %condition
   14.0 KiB  %so_far = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) parameter(0)
in %main
   14.0 KiB  %first_state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) tuple(%start, %weights, %inputs, %targets)
   14.0 KiB  %loop = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) while(%first_state), condition=%condition, body=%body
    8.0 KiB  ROOT %result = (f32[64,32]{1,0}, f32[]) tuple(%averaged, %loss)
in %body
      8 KiB  %w = f32[64,32]{1,0} get-tuple-element(%state), index=1
      8 KiB  %local_grad = f32[64,32]{1,0} dot(%x_t, %miss), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      8 KiB  %grad = f32[64,32]{1,0} all-reduce(%local_grad), replica_groups={{0,1,2,3}}, to_apply=%sum
      8 KiB  %rates = f32[64,32]{1,0} broadcast(%rate), dimensions={}
      8 KiB  %update = f32[64,32]{1,0} multiply(%grad, %rates)
      8 KiB  %next_w = f32[64,32]{1,0} subtract(%w, %update)
in %main
      8 KiB  %weights = f32[64,32]{1,0} parameter(0), parameter_replication={true}
      8 KiB  %trained = f32[64,32]{1,0} get-tuple-element(%loop), index=1
      8 KiB  %summed = f32[64,32]{1,0} all-reduce(%trained), replica_groups={{0,1,2,3}}, to_apply=%sum
      8 KiB  %quarters = f32[64,32]{1,0} broadcast(%quarter), dimensions={}
      8 KiB  %averaged = f32[64,32]{1,0} multiply(%summed, %quarters)
17 matches
hlosh> :users %miss
%local_grad = f32[64,32]{1,0} dot(%x_t, %miss), lhs_contracting_dims={1}, rhs_contracting_dims={0}
hlosh> :operands %miss
0  %guess = f32[16,32]{1,0} dot(%x, %w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
1  %y = f32[16,32]{1,0} get-tuple-element(%state), index=3
hlosh> :path %x_t %result
%x_t reaches %result in 10 steps
in %body
  %x_t = f32[64,16]{1,0} transpose(%x), dimensions={1,0}
  %local_grad = f32[64,32]{1,0} dot(%x_t, %miss), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  %grad = f32[64,32]{1,0} all-reduce(%local_grad), replica_groups={{0,1,2,3}}, to_apply=%sum
  %update = f32[64,32]{1,0} multiply(%grad, %rates)
  %next_w = f32[64,32]{1,0} subtract(%w, %update)
  ROOT %next_state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) tuple(%next_i, %next_w, %x, %y)
in %main
  %loop = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) while(%first_state), condition=%condition, body=%body
  %trained = f32[64,32]{1,0} get-tuple-element(%loop), index=1
  %summed = f32[64,32]{1,0} all-reduce(%trained), replica_groups={{0,1,2,3}}, to_apply=%sum
  %averaged = f32[64,32]{1,0} multiply(%summed, %quarters)
  ROOT %result = (f32[64,32]{1,0}, f32[]) tuple(%averaged, %loss)
hlosh> :cost
train_step: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
  flops  bytes accessed  bytes sent  share
524,288         112 KiB           0  44.6%  %guess  dot x8  train.py:12
524,288         112 KiB           0  44.6%  %local_grad  dot x8  train.py:13
 65,536          14 KiB           0   5.6%  %output  dot  train.py:20
 16,384         192 KiB           0   1.4%  %update  multiply x8  train.py:15
 16,384         192 KiB           0   1.4%  %next_w  subtract x8  train.py:15
 16,384         128 KiB      96 KiB   1.4%  %grad  all-reduce x8  train.py:14
  4,096          48 KiB           0   0.3%  %miss  subtract x8  train.py:12
  2,048          24 KiB           0   0.2%  %averaged  multiply  train.py:24
  2,048          16 KiB      12 KiB   0.2%  %summed  all-reduce  train.py:24
    512           6 KiB           0  <0.1%  %error  subtract  train.py:21
and 11 more; --top N lists them
hlosh> :cost --by source
train_step: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
  flops  bytes accessed  bytes sent  share  source       scope
528,384         160 KiB           0  45.0%  train.py:12  train_step
524,288         176 KiB           0  44.6%  train.py:13  train_step
 65,536          14 KiB           0   5.6%  train.py:20  train_step
 32,768         448 KiB           0   2.8%  train.py:15  train_step
 16,384         128 KiB      96 KiB   1.4%  train.py:14  train_step
  4,096        48.0 KiB      12 KiB   0.3%  train.py:24  train_step
  2,047        20.0 KiB           0   0.2%  train.py:21  train_step
  1,023         6.0 KiB           0   0.1%  train.py:23  train_step
     17       177 bytes           0  <0.1%  train.py:19  train_step
      1         8 bytes     6 bytes  <0.1%  train.py:22  train_step
hlosh> :cost --by opcode --sort bytes --top 3
train_step: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
 flops  bytes accessed  bytes sent  share of bytes accessed  opcode
21,504         252 KiB           0                    25.2%  subtract
1.11 M         238 KiB           0                    23.8%  dot
18,944         222 KiB           0                    22.2%  multiply
and 7 more; --top N lists them
hlosh> :cost --by computation
train_step: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
 flops  bytes accessed  bytes sent  share  computation
1.10 M         912 KiB      96 KiB  93.8%  body
72,703        88.0 KiB    12.0 KiB   6.2%  main
     9        81 bytes           0  <0.1%  condition
hlosh> :cost %local_grad
%local_grad: flops 65,536, transcendentals 0, bytes accessed 14 KiB, bytes sent 0
the module's total counts it 8 times
hlosh> :cost body --top 2
body: flops 137,729, transcendentals 0, bytes accessed 114 KiB, bytes sent 12 KiB
 flops  bytes accessed  bytes sent  share
65,536          14 KiB           0  47.6%  %guess  dot  train.py:12
65,536          14 KiB           0  47.6%  %local_grad  dot  train.py:13
and 7 more; --top N lists them
hlosh> :memory --top 4
train_step: an estimated peak of 38.0 KiB on each device, over the order of its text, since it has no schedule
in all: arguments 14 KiB, outputs 8.0 KiB, constants 24 bytes, temporaries 24.0 KiB
  ▃▃▃▃▃▅▅▅▅▅▅▅▅▅▅▅▆▇█▆██▆▅▅▅▅▅▅▅▅▅▅▅▅▅▅▅▆▅▆▆▅  43 instructions
the peak is at %grad (train.py:14), inside %loop (train.py:19)
alive there: 14 KiB in 3 parameters, 24 bytes in 6 constants, 24.0 KiB in 4 temporaries
 size  buffer       shape            source       held
8 KiB  %weights     f32[64,32]{1,0}  weights      as a parameter
8 KiB  %state{1}    f32[64,32]{1,0}  train.py:15  until %summed
8 KiB  %local_grad  f32[64,32]{1,0}  train.py:13  until %grad
8 KiB  %grad        f32[64,32]{1,0}  train.py:14  until %update
and 9 more; --top N lists them
hlosh> :collectives
across 4 replicas (from the header)
collective  kind        groups       mode             bytes  runs  before      after       source
%grad       all-reduce  {{0,1,2,3}}  cross_replica    8 KiB     8  unique      replicated  train.py:14
%loss       all-reduce  {{0,1,2,3}}  cross_replica  4 bytes     1  unique      replicated  train.py:22
%summed     all-reduce  {{0,1,2,3}}  cross_replica    8 KiB     1  replicated  replicated  train.py:24

redundant  %summed: %trained is already the same within {{0,1,2,3}}

kind        count  runs     bytes
all-reduce      3    10  72.0 KiB

groups        count  runs     bytes
1 group of 4      3    10  72.0 KiB
hlosh> :replication %trained
across 4 replicas (from the header)
%trained  replicated
hlosh> :replication %local_loss --within {{0,1},{2,3}}
across 4 replicas (from the header)
%local_loss  unique: not known to be replicated within {{0,1},{2,3}}
hlosh> :why replication %local_loss
across 4 replicas (from the header)
%local_loss is unique; the difference begins at %targets
  %local_loss reads %squared
    %squared reads %error
    %error reads %targets
    %targets is an entry parameter without parameter_replication (the argument targets)
hlosh> :why replication %trained
across 4 replicas (from the header)
%trained is replicated, since it comes from
  %weights is an entry parameter whose parameter_replication is true (the argument weights)
  %grad is the all-reduce over {{0,1,2,3}} (train.py:14)
  4 constants
hlosh> :assume %local_loss replicated
assuming %local_loss is replicated across replicas
hlosh> :assert replication %local_loss replicated
holds, but rests on an assumption
hlosh> :assume --clear
cleared 1 assumption
hlosh> :passes
algsimp                           Apply identities, and shorten chains of instructions that only move data
all-reduce-simplifier             Replace all-reduces of values that their groups already share
call-inliner                      Replace calls by the instructions that they call
constant_folding                  Replace instructions of constant operands by their values
copy-insertion                    Add the copies that let values share buffers, and remove those that are not needed
cpu-layout-assignment             Layout assignment with the CPU backend's constraints
cse                               Merge instructions that compute the same value
dce                               Remove instructions that nothing reads, and computations that nothing calls
flatten-call-graph                Give every call, loop and branch a computation of its own
gpu-layout-assignment             Layout assignment with the GPU backend's constraints
layout-assignment                 Give every array a layout, and add the copies that this takes
replication                       Play the replication analysis: each step lowers one state, and nothing is edited
simplify-while-loops              Shrink the state of loops, and remove those that run once or never
tuple-simplifier                  Bypass tuples that are only packed and unpacked
while-loop-concat-code-motion     Let a loop carry a joined array, rather than join its pieces on each iteration
while-loop-invariant-code-motion  Compute before a loop what is the same on every trip
hlosh> :why not all-reduce-simplifier
all-reduce-simplifier would take 1 step; it passes over:
  replicated-operand  %grad in %body: %local_grad is unique across replicas, so it may differ within {{0,1,2,3}}
  replicated-operand  %loss: %local_loss is unique across replicas, so it may differ within {{0,1,2,3}}
hlosh> :break op=multiply
breakpoint 1: op=multiply
hlosh> :break --delete 1
deleted breakpoint 1
hlosh> :step dce
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
dce: at step 1 of 3
hlosh> :back
took back 1  unused  %worst: nothing reads it, and it has no side effect
dce: at step 0 of 3
hlosh> :continue
dce: 5 instructions removed, 44 left (revision 2)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
hlosh> :undo
undid 2 (dce); now at revision 1 (input)
hlosh> :step dce
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
dce: at step 1 of 3
hlosh> :abort
aborted; now at revision 1
hlosh> :run dce,cse,all-reduce-simplifier
dce: 5 instructions removed, 44 left (revision 4)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
cse: 1 instruction removed, 43 left (revision 5)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
all-reduce-simplifier: 3 instructions added, 1 removed (revision 6)
cost: bytes accessed +16.0 KiB (+1.6%), bytes sent -12 KiB (-11.1%)
hlosh> :diff
revision 5 (cse) -> revision 6 (all-reduce-simplifier): 3 added, 1 removed, 1 changed (operand 1)
added in main
  + %constant = f32[] constant(4)
  + %broadcast = f32[64,32]{1,0} broadcast(%constant), dimensions={}
  + %multiply = f32[64,32]{1,0} multiply(%trained, %broadcast)
removed in main
  - %summed = f32[64,32]{1,0} all-reduce(%trained), replica_groups={{0,1,2,3}}, to_apply=%sum
changed in main
  ~ %averaged: operand
    - %averaged = f32[64,32]{1,0} multiply(%summed, %quarters)
    + %averaged = f32[64,32]{1,0} multiply(%multiply, %quarters)
cost: bytes accessed +16.0 KiB (+1.6%), bytes sent -12 KiB (-11.1%)
estimated peak: 38.0 KiB -> 38.0 KiB (+4 bytes), over the order of the text
hlosh> :check
same: revision 5 (cse) and revision 6 (all-reduce-simplifier) agree exactly on 13 sets of random arguments
hlosh> :check replication
same: every claim held on 4 devices with different data, in 498 comparisons
hlosh> :eval %local_loss
on replica 0
  %local_loss = f32[] 7855.52197
on replica 1
  %local_loss = f32[] 7900.79395
on replica 2
  %local_loss = f32[] 8455.89258
on replica 3
  %local_loss = f32[] 8380.07324
hlosh> :eval --first-nan
on these arguments, no instruction makes a NaN or an infinity
hlosh> :tag before-layout
before-layout is revision 6 (all-reduce-simplifier)
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 1 layout changed, 1 copy added (revision 7)
hlosh> :layout
40 arrays, 1 not row-major
arrays  layout                                        largest
    23  {1,0}   row-major                             %w
     1  {0,1}   column-major: dimension 0 is fastest  %x_t
    16  of rank 0 or 1, which have only one order
hlosh> :layout %x_t
%x_t  f32[64,16]{0,1}  column-major: dimension 0 is fastest
hlosh> :why layout %x_t
%x_t is {0,1}: then the transpose moves no data (train.py:13)
  %x_t wants operand 0 in {1,0}: on CPU operands are row-major by default (train.py:13)
hlosh> :why copy %copy
%copy turns f32[64,16] from {0,1} into {1,0}, 4 KiB in each of 8 runs, because
  %x_t is {0,1}: then the transpose moves no data (train.py:13)
    %x_t wants operand 0 in {1,0}: on CPU operands are row-major by default (train.py:13)
  %local_grad wants operand 0 in {1,0}: on CPU a library dot is row-major (train.py:13)
to remove it
  order the program's dimensions so that %local_grad needs no transposed data [untried]
hlosh> :copies
1 copy, moving 32 KiB
 moved  runs  copy   shape       source       cause
32 KiB     8  %copy  f32[64,16]  train.py:13  transpose (cpu-operand) meets dot (cpu-library)

 moved  copies  cause
32 KiB       1  transpose (cpu-operand) meets dot (cpu-library)

 moved  copies  source
32 KiB       1  train.py:13
hlosh> :channels
no all-reduce, send or recv between devices has a channel id
hlosh> :blame %copy
created by cpu-layout-assignment (revision 7) as %copy, from train.py:13
hlosh> :blame --all op=copy
pass                   created  inferred  instructions
cpu-layout-assignment        1         0  %copy
hlosh> :where %x_t
nothing comes after revision 7 (cpu-layout-assignment); :blame %x_t looks back
hlosh> :bisect :assert copies == 0
it first fails at revision 7 (cpu-layout-assignment): assertion failed: found 1 copy, expected exactly 0
hlosh> :log
  rev  pass                   instructions      copies      collectives
    1  input                            49           0                3
    4  dce                              44  -5       0                3      from 1
    5  cse                              43  -1       0                3
    6  all-reduce-simplifier            45  +2       0                2  -1  [before-layout]
*   7  cpu-layout-assignment            46  +1       1  +1            2
and 2 revisions ahead or on other branches: :log --all
hlosh> :undo
undid 7 (cpu-layout-assignment); now at revision 6 (all-reduce-simplifier)
hlosh> :redo
now at revision 7 (cpu-layout-assignment)
hlosh> :goto before-layout
now at revision 6 (all-reduce-simplifier)
hlosh> :pin body:%x_t {1,0}
pinned: body:%x_t {1,0}
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 0 layouts changed, 1 copy added (revision 8)
against the last run: copies 1 -> 1, moving 32 KiB -> 32 KiB
hlosh> :unpin
no pins
hlosh> :assert count op=dot == 3
hlosh> :assert layout %x_t {1,0}
hlosh> :assert copy-bytes < 1MiB
hlosh> :assert flops < 2M
hlosh> :assert peak-bytes < 1MiB
hlosh> :sql select pass from revisions
pass
input
dce
dce
dce
cse
all-reduce-simplifier
cpu-layout-assignment
cpu-layout-assignment
hlosh> :edit %local_loss = f32[] negate(%zero)
edited (revision 9)
hlosh> :diff --text
--- revision 8 (cpu-layout-assignment)
+++ revision 9 (edit)
@@ -47,7 +47,7 @@
   %error = f32[16,32]{1,0} subtract(%output, %targets), metadata={op_name="train_step/sub" source_file="train.py" source_line=21}
   %squared = f32[16,32]{1,0} multiply(%error, %error), metadata={op_name="train_step/mul" source_file="train.py" source_line=21}
   %zero = f32[] constant(0)
-  %local_loss = f32[] reduce(%squared, %zero), dimensions={0,1}, to_apply=%sum, metadata={op_name="train_step/reduce_sum" source_file="train.py" source_line=21}
+  %local_loss = f32[] negate(%zero)
   %loss = f32[] all-reduce(%local_loss), replica_groups={{0,1,2,3}}, to_apply=%sum, metadata={op_name="train_step/psum" source_file="train.py" source_line=22}
   %constant = f32[] constant(4), metadata={op_name="train_step/psum" source_file="train.py" source_line=24}
   %broadcast = f32[64,32]{1,0} broadcast(%constant), dimensions={}, metadata={op_name="train_step/psum" source_file="train.py" source_line=24}
hlosh> :export steps.hlorc
wrote steps.hlorc: the module and 0 pass runs
hlosh> :save saved.hlo --modern
wrote saved.hlo (4.8 KiB)
hlosh> :dot %x_t --color replication -o around.dot
wrote around.dot: Around %x_t in %body
hlosh> :report report.html
wrote report.html: 9 revisions, ...
hlosh> :extract %local_grad --height 1
train_step_local_grad: 1 computation, 6 instructions, 3 parameters
hlosh> :reduce :assert count op=dot == 0
keeping this failure: assertion failed: found 1 instruction, expected exactly 0
reduced 6 instructions to 3 in 8 tests (revision 2)
hlosh> :use train_step
now at train_step@9
hlosh> :set replicas
replicas  (unset)  the number of replicas, for a module whose header does not give it
hlosh> :echo done
done
hlosh> :load examples/dump
jit_edges: 11 revisions from 33 snapshots, for the CPU
hlosh> :log
  rev  pass                          instructions      copies      collectives
    1  input                                    9           0                0
    2  convolution-canonicalization            12  +3       0                0
    3  reshape-mover                           15  +3       0                0
    4  algsimp                                 13  -2       0                0
    5  dce                                     12  -1       0                0
    6  reshape-mover                           15  +3       0                0
    7  algsimp                                 13  -2       0                0
    8  dce                                     12  -1       0                0
    9  layout-assignment                       15  +3       3  +3            0
   10  fusion                                  21  +6       3                0
*  11  scheduler                               21           3                0
hlosh> :diff 1
revision 1 (input) -> revision 11 (scheduler): 18 added, 6 removed, 1 changed (shape 1, operand 1, attribute 1)
the header changed
  - HloModule jit_edges, entry_computation_layout={(f32[4,3,16,16]{3,2,1,0}, f32[8,3,3,3]{3,2,1,0})->f32[4,8,16,16]{3,2,1,0}}, allow_spmd_sharding_propagation_to_parameters={true,true}, allow_spmd_sharding_propagation_to_output={true}
  + HloModule jit_edges, is_scheduled=true, entry_computation_layout={(f32[4,3,16,16]{3,2,1,0}, f32[8,3,3,3]{3,2,1,0})->f32[4,8,16,16]{3,2,1,0}}, allow_spmd_sharding_propagation_to_parameters={true,true}, allow_spmd_sharding_propagation_to_output={true}
added in fused_computation
  + %param_0.3 = f32[4,16,16,8]{3,2,1,0} parameter(0)
  + %constant.1 = f32[] constant(0)
  + %broadcast.5 = f32[4,16,16,8]{3,2,1,0} broadcast(%constant.1), dimensions={}
  + %max.1 = f32[4,16,16,8]{3,2,1,0} maximum(%param_0.3, %broadcast.5)
  + %constant.0 = f32[] constant(0.5)
  + %broadcast.4 = f32[4,16,16,8]{3,2,1,0} broadcast(%constant.0), dimensions={}
  + %add.1 = f32[4,16,16,8]{3,2,1,0} add(%max.1, %broadcast.4)
  + %transpose.11 = f32[4,8,16,16]{1,3,2,0} transpose(%add.1), dimensions={0,3,1,2}
  + ROOT %copy.3 = f32[4,8,16,16]{3,2,1,0} copy(%transpose.11)
added in fused_computation.1
  + %param_0.5 = f32[8,3,3,3]{3,2,1,0} parameter(0)
  + %transpose.12 = f32[3,3,3,8]{1,0,2,3} transpose(%param_0.5), dimensions={2,3,1,0}
  + ROOT %copy.4 = f32[3,3,3,8]{3,2,1,0} copy(%transpose.12)
added in fused_computation.2
  + %param_0.7 = f32[4,3,16,16]{3,2,1,0} parameter(0)
  + %transpose.13 = f32[4,16,16,3]{2,1,3,0} transpose(%param_0.7), dimensions={0,2,3,1}
  + ROOT %copy.5 = f32[4,16,16,3]{3,2,1,0} copy(%transpose.13)
added in main.1
  + %transpose_copy_fusion.2 = f32[4,16,16,3]{3,2,1,0} fusion(%images.1), kind=kLoop, calls=%fused_computation.2
  + %transpose_copy_fusion.1 = f32[3,3,3,8]{3,2,1,0} fusion(%kernel.1), kind=kLoop, calls=%fused_computation.1
  + ROOT %transpose_copy_fusion = f32[4,8,16,16]{3,2,1,0} fusion(%convolution), kind=kLoop, calls=%fused_computation
removed in main.1
  - %constant.3 = f32[] constant(0)
  - %max.2 = f32[4,8,16,16]{3,2,1,0} broadcast(%constant.3), dimensions={}
  - %max.3 = f32[4,8,16,16]{3,2,1,0} maximum(%conv_general_dilated.1, %max.2)
  - %constant.2 = f32[] constant(0.5)
  - %add.2 = f32[4,8,16,16]{3,2,1,0} broadcast(%constant.2), dimensions={}
  - ROOT %add.3 = f32[4,8,16,16]{3,2,1,0} add(%max.3, %add.2)
changed in main.1
  ~ %convolution: shape, operand, attribute
    - %conv_general_dilated.1 = f32[4,8,16,16]{3,2,1,0} convolution(%images.1, %kernel.1), window={size=3x3 pad=1_1x1_1}, dim_labels=bf01_oi01->bf01
    + %convolution = f32[4,16,16,8]{3,2,1,0} convolution(%transpose_copy_fusion.2, %transpose_copy_fusion.1), window={size=3x3 pad=1_1x1_1}, dim_labels=b01f_01io->b01f
cost: bytes accessed -166 KiB (-55.3%)
estimated peak: 76.9 KiB -> 76.8 KiB, over the order of the text
hlosh> :copies
3 copies, moving 44.8 KiB
    moved  runs  copy     shape           source                 cause
   32 KiB     1  %copy.3  f32[4,8,16,16]  edges.py:10            transpose (cpu-operand) meets result (entry-layout)
   12 KiB     1  %copy.5  f32[4,16,16,3]  edges.py:8 (inferred)  transpose (cpu-operand) meets convolution (cpu-library)
864 bytes     1  %copy.4  f32[3,3,3,8]    edges.py:8 (inferred)  transpose (cpu-operand) meets convolution (cpu-library)

   moved  copies  cause
  32 KiB       1  transpose (cpu-operand) meets result (entry-layout)
12.8 KiB       2  transpose (cpu-operand) meets convolution (cpu-library)

   moved  copies  source
  32 KiB       1  edges.py:10
12.8 KiB       2  edges.py:8
hlosh> :blame --all op=fusion
pass    created  inferred  instructions
fusion        3         0  %transpose_copy_fusion.2 %transpose_copy_fusion.1 %transpose_copy_fusion
hlosh> :memory --top 3
jit_edges: a peak of 76.8 KiB, over its schedule
XLA's own buffer assignment takes 77.7 KiB, so 864 bytes is lost to gaps between buffers
in all: arguments 12.8 KiB, outputs 32 KiB, constants 0 bytes, temporaries 44.8 KiB
  ▂▂▃▃▆█  6 instructions
the peak is at %transpose_copy_fusion (edges.py:10)
alive there: 12.8 KiB in 2 parameters, 32 KiB in 1 temporary, 32 KiB in 1 output
  size  buffer                  shape                    source       held
32 KiB  %convolution            f32[4,16,16,8]{3,2,1,0}  edges.py:8   until %transpose_copy_fusion
32 KiB  %transpose_copy_fusion  f32[4,8,16,16]{3,2,1,0}  edges.py:10  as an output
12 KiB  %images.1               f32[4,3,16,16]{3,2,1,0}  images       as a parameter
and 1 more; --top N lists them
hlosh> :cost --top 3
jit_edges: flops 422,656, transcendentals 0, bytes accessed 135 KiB, bytes sent 0
  flops  bytes accessed  share
406,272        44.8 KiB  96.1%  %convolution  convolution  edges.py:8
 16,384          64 KiB   3.9%  %transpose_copy_fusion  fusion  edges.py:10
      0          24 KiB     0%  %transpose_copy_fusion.2  fusion  edges.py:8 (inferred)
and 1 more; --top N lists them
hlosh> :goto layout-assignment
now at revision 9 (layout-assignment)
hlosh> :why copy %copy
as of revision 9, XLA's pass, replayed as cpu-layout-assignment
%copy turns f32[4,16,16,3] from {2,1,3,0} into {3,2,1,0}, 12 KiB, because
  %transpose is {2,1,3,0}: then the transpose moves no data (edges.py:8, inferred)
    %transpose wants operand 0 in {3,2,1,0}: on CPU operands are row-major by default (edges.py:8, inferred)
  %convolution wants operand 0 in {3,2,1,0}: on CPU a library convolution is row-major (edges.py:8)
to remove it, one of these
  make %transpose row-major, and let %images.1 take any layout [tried: copies 3 -> 2, moving 44.8 KiB -> 32.8 KiB]
    :goto 8
    :pin %transpose {3,2,1,0}
    :pin %images.1 free
    :run cpu-layout-assignment
  order the program's dimensions so that %convolution needs no transposed data [untried]
hlosh> :why layout %copy
as of revision 9, XLA's pass, replayed as cpu-layout-assignment
%copy is {3,2,1,0}, because
  %convolution wants operand 0 in {3,2,1,0}: on CPU a library convolution is row-major (edges.py:8)
