# Where an instruction comes from, in each form that metadata takes.
--- file tables.hlo
HloModule tables

FileNames
1 "/work/a/model.py"
2 "/venv/lib/python3.12/site-packages/flax/linen/linear.py"
3 "/work/b/model.py"

FunctionNames
1 "train"
2 "Dense.__call__"
3 "block"

FileLocations
1 {file_name_id=1 function_name_id=1 line=30 end_line=30 column=4 end_column=9}
2 {file_name_id=3 function_name_id=3 line=7 end_line=7 column=4 end_column=9}
3 {file_name_id=2 function_name_id=2 line=274 end_line=274 column=4 end_column=9}
4 {file_name_id=1 function_name_id=1 line=31 end_line=31 column=4 end_column=9}
5 {file_name_id=1 function_name_id=1 line=32 end_line=32 column=4 end_column=9}

StackFrames
1 {file_location_id=1 parent_frame_id=1}
2 {file_location_id=2 parent_frame_id=2}
3 {file_location_id=3 parent_frame_id=3}
4 {file_location_id=4 parent_frame_id=1}
5 {file_location_id=5 parent_frame_id=1}

silu {
  v = f32[8,8] parameter(0)
  ROOT act = f32[8,8] multiply(v, v), metadata={op_name="mul"}
}

body {
  state = (s32[], f32[8,8], f32[8,8]) parameter(0)
  i = s32[] get-tuple-element(state), index=0
  carried = f32[8,8] get-tuple-element(state), index=1
  weight = f32[8,8] get-tuple-element(state), index=2
  one = s32[] constant(1)
  next = s32[] add(i, one)
  product = f32[8,8] dot(carried, weight), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="jit(train)/transpose(jvp(layer1))/mlp/jvp(layer1)/mlp/checkpoint/rematted_computation/while/body/dot_general" stack_frame_id=3}
  ROOT new = (s32[], f32[8,8], f32[8,8]) tuple(next, product, weight)
}

more {
  s = (s32[], f32[8,8], f32[8,8]) parameter(0)
  n = s32[] get-tuple-element(s), index=0
  three = s32[] constant(3)
  ROOT less = pred[] compare(n, three), direction=LT
}

ENTRY main {
  x = f32[8,8] parameter(0), metadata={op_name="x"}
  w = f32[8,8] parameter(1), metadata={op_name="params['layer1']['w']"}
  turned = f32[8,8]{0,1} bitcast(x)
  moved = f32[8,8] copy(turned)
  first = f32[8,8] dot(moved, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="jit(train)/jvp(layer0)/mlp/dot_general" stack_frame_id=3}
  zero = s32[] constant(0)
  start = (s32[], f32[8,8], f32[8,8]) tuple(zero, first, w)
  loop = (s32[], f32[8,8], f32[8,8]) while(start), condition=more, body=body, metadata={op_name="jit(train)/while" stack_frame_id=1}
  y = f32[8,8] get-tuple-element(loop), index=1
  once = f32[8,8] call(y), to_apply=silu, metadata={op_name="jit(train)/jit(silu)" stack_frame_id=4}
  ROOT twice = f32[8,8] call(once), to_apply=silu, metadata={op_name="jit(train)/jit(silu)" stack_frame_id=5}
}
--- file tensorflow.hlo
HloModule tensorflow
ENTRY main {
  x = f32[8,8] parameter(0), metadata={op_name="XLA_Args"}
  a = f32[8,8] add(x, x), metadata={op_type="AddV2" op_name="model/dense/add" source_file="/venv/site-packages/tensorflow/python/framework/ops.py" source_line=1200}
  b = f32[8,8] add(a, a), metadata={op_type="AddV2" op_name="model/dense_1/add"}
  ROOT c = f32[8,8] multiply(b, b), metadata={op_type="Mul" op_name="gradient_tape/model/loss/mul" source_file="/venv/site-packages/tensorflow/python/framework/ops.py" source_line=1200}
}
--- file torch.hlo
HloModule torch
ENTRY main {
  x = f32[8,8] parameter(0)
  a = f32[8,8] tanh(x), metadata={op_type="aten__tanh" op_name="aten__tanh" source_file="forward@net.py" source_line=9}
  ROOT b = f32[8,8] multiply(a, a), metadata={op_type="aten__tanh_backward" op_name="aten__tanh_backward"}
}
--- file bare.hlo
HloModule bare
ENTRY main {
  x = f32[2,3,4]{2,1,0} parameter(0)
  view = f32[2,4,3]{1,2,0} bitcast(x)
  ROOT y = f32[2,4,3]{1,2,0} negate(view)
}
--- transcript
hlosh> :load tables.hlo
tables: 4 computations, 25 instructions
# The user's frame leads, and files of one name get a folder.
hlosh> :show %product
%product = f32[8,8] dot(%carried, %weight), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  in           %body
  called by    %loop  while, 3 elements
  operands     %carried  get-tuple-element, f32[8,8]
               %weight   get-tuple-element, f32[8,8]
  users        %new  tuple, 3 elements
  size         256 bytes, 64 elements
  layout       f32[8,8]  row-major (none is written)
  replication  unique
  source       b/model.py:7 in block
  called from  a/model.py:30 in train
  through      flax/linen/linear.py:274 in Dense.__call__
  scope        layer1/mlp
  phase        recomputed
  op name      jit(train)/transpose(jvp(layer1))/mlp/jvp(layer1)/mlp/checkpoint/rematted_computation/while/body/dot_general
# A name survives a loop; an element of its result is the work of the body.
hlosh> :show %weight
%weight = f32[8,8] get-tuple-element(%state), index=2
  in           %body
  called by    %loop  while, 3 elements
  operands     %state  parameter, 3 elements
  users        %product  dot, f32[8,8]
               %new      tuple, 3 elements
  size         256 bytes, 64 elements
  layout       f32[8,8]  row-major (none is written)
  replication  unique
  argument     params['layer1']['w'] (parameter 1)
hlosh> :show %loop{1}
%loop = (s32[], f32[8,8], f32[8,8]) while(%start), condition=%more, body=%body
  element      %loop{1}
  in           %main (the entry)
  operands     %start  tuple, 3 elements
  users        %y  get-tuple-element, f32[8,8]
  size         256 bytes, 64 elements
  layout       {1} f32[8,8]  row-major (none is written)
  replication  unique
  computed by  %product, at b/model.py:7
  source       a/model.py:30 in train
  op name      jit(train)/while
hlosh> :users %loop{1}
%y = f32[8,8] get-tuple-element(%loop), index=1
hlosh> :layout %loop{2}
%loop  {2} f32[8,8]  row-major (none is written)
hlosh> :find argument=params[layer1][w]
in %body
  %weight = f32[8,8] get-tuple-element(%state), index=2
in %main
  %w = f32[8,8] parameter(1)
2 matches
hlosh> :operands params['layer1']['w']
%w has no operands
hlosh> :show %loop{7}
error: %loop has no element {7}; :layout %loop lists its leaves
# A body counts by its trips, and a function's work is shared among its callers.
hlosh> :cost --by source
tables: flops 4,231, transcendentals 0, bytes accessed 5.1 KiB, bytes sent 0
flops  bytes accessed  share  source                    scope
4,096         3.5 KiB  96.8%  b/model.py:7              layer*/mlp, 2 times  25% forward, 75% recomputed
   64       768 bytes   1.5%  a/model.py:31 (inferred)  silu
   64       768 bytes   1.5%  a/model.py:32 (inferred)  silu
    7        72 bytes   0.2%  a/model.py:30 (inferred)
hlosh> :cost --by scope
tables: flops 4,231, transcendentals 0, bytes accessed 5.1 KiB, bytes sent 0
flops  bytes accessed  share  scope                source
4,096         3.5 KiB  96.8%  layer*/mlp, 2 times  b/model.py:7              25% forward, 75% recomputed
  128         1.5 KiB   3.0%  silu (inferred)      a/model.py:31 and 1 more
    7        72 bytes   0.2%  (no scope)           a/model.py:30
hlosh> :cost --by phase
tables: flops 4,231, transcendentals 0, bytes accessed 5.1 KiB, bytes sent 0
flops  bytes accessed  share  phase
3,072         2.2 KiB  72.6%  recomputed
1,024         1.2 KiB  24.2%  forward
  135         1.6 KiB   3.2%  (no phase)
hlosh> :cost --open layer*/mlp
tables: flops 4,231, transcendentals 0, bytes accessed 5.1 KiB, bytes sent 0
flops  bytes accessed  share
3,072         2.2 KiB  72.6%  %product  dot x3  b/model.py:7
1,024       768 bytes  24.2%  %first  dot  b/model.py:7
    0       512 bytes     0%  %moved  copy  b/model.py:7 (inferred)
hlosh> :cost --open layer*/mlq
error: no row by scope is named 'layer*/mlq'; did you mean 'layer*/mlp'?
hlosh> :find op=multiply --by scope
matches       size  scope            source
      1  256 bytes  silu (inferred)  a/model.py:31 and 1 more
hlosh> :find phase=recomputed op=dot
in %body
  %product = f32[8,8] dot(%carried, %weight), lhs_contracting_dims={1}, rhs_contracting_dims={0}
1 match
hlosh> :copies --by source
1 copy, moving 256 bytes
    moved  copies  runs  source                   scope
256 bytes       1     1  b/model.py:7 (inferred)  layer*/mlp  forward
hlosh> :memory --by source
tables: an estimated peak of 1.0 KiB, over the order of its text, since it has no schedule
in all: arguments 512 bytes, outputs 256 bytes, constants 12 bytes, temporaries 512 bytes
  ▄▄▄▆█▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆█▆▆▆▆  27 instructions
the peak is at %first (b/model.py:7)
alive there: 512 bytes in 2 parameters, 12 bytes in 3 constants, 512 bytes in 2 temporaries
     size  source                       scope
512 bytes  b/model.py:7 (50% inferred)  layer*/mlp  forward
256 bytes  params['layer1']['w']                    an argument
256 bytes  x                                        an argument
 12 bytes  a/model.py:30 (inferred)
hlosh> :source a/model.py:31
in %silu
  ROOT %act = f32[8,8] multiply(%v, %v)
in %main
  %once = f32[8,8] call(%y), to_apply=%silu
2 matches
hlosh> :source model.py
error: several files are called model.py; say which, as in a/model.py or b/model.py
hlosh> :load tensorflow.hlo
tensorflow: 1 computation, 4 instructions
hlosh> :cost --by source
tensorflow: flops 192, transcendentals 0, bytes accessed 2.2 KiB, bytes sent 0
the module names no line of your own code, so this is by scope
flops  bytes accessed  share  scope
  128         1.5 KiB  66.7%  model/dense*, 2 times
   64       768 bytes  33.3%  model/loss             backward
hlosh> :memory --by source
tensorflow: an estimated peak of 512 bytes, over the order of its text, since it has no schedule
in all: arguments 256 bytes, outputs 256 bytes, constants 0 bytes, temporaries 256 bytes
  ▄███  4 instructions
the peak is at %a (model/dense)
alive there: 256 bytes in 1 parameter, 256 bytes in 1 temporary
the module names no line of your own code, so this is by scope
     size  scope
256 bytes  model/dense*
256 bytes  parameter 0   an argument
hlosh> :source
the module names no line of your own code, so this is by scope
flops   accessed    at peak  scope
  128    1.5 KiB  256 bytes  model/dense*, 2 times
   64  768 bytes             model/loss             backward
                  256 bytes  parameter 0            an argument
hlosh> :load torch.hlo
torch: 1 computation, 3 instructions
hlosh> :cost --by source
torch: flops 64, transcendentals 64, bytes accessed 1.2 KiB, bytes sent 0
flops  transcendentals  bytes accessed   share  source     scope
   64                0       768 bytes  100.0%  (no line)  tanh_backward  backward
    0               64       512 bytes      0%  net.py:9   tanh
# Without metadata, the advice comes once.
hlosh> :load bare.hlo
bare: 1 computation, 3 instructions
hlosh> :cost --by source
bare: flops 24, transcendentals 0, bytes accessed 192 bytes, bytes sent 0
this module has no metadata, so answers go by instruction; JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1
flops  bytes accessed   share
   24       192 bytes  100.0%  %y  negate
hlosh> :cost --by scope
bare: flops 24, transcendentals 0, bytes accessed 192 bytes, bytes sent 0
flops  bytes accessed   share
   24       192 bytes  100.0%  %y  negate
hlosh> :show %view
%view = f32[2,4,3]{1,2,0} bitcast(%x)
  meaning      a transpose of dimensions 1 and 2 that moves no data
  in           %main (the entry)
  operands     %x  parameter, f32[2,3,4]{2,1,0}
  users        %y  negate, f32[2,4,3]{1,2,0}
  size         96 bytes, 24 elements
  layout       f32[2,4,3]{1,2,0}  dimension 1 is fastest, then 2, 0
  replication  unique
  argument     it views parameter 0
