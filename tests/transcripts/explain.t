# XLA's messages, alone and tied to a history.
--- file gpu.log
[rank0]: XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 165675008 bytes.
[rank0]: Peak buffers:
[rank0]: 	Buffer 1:
[rank0]: 		Size: 125.00MiB
[rank0]: 		Operator: op_name="jit(embed)/jit(_one_hot)/convert_element_type" source_file="/src/embed.py" source_line=14
[rank0]: 		XLA Label: fusion
[rank0]: 		Shape: f32[1024,32000]
[rank0]: 		==========================
[rank0]: 	Buffer 2:
[rank0]: 		Size: 31.25MiB
[rank0]: 		Entry Parameter Subshape: f32[32000,256]
[rank0]: 		==========================
--- file tpu.log
Ran out of memory in memory space hbm. Used 17.60G of 16.00G hbm. Exceeded hbm capacity by 1.60G.
  Largest program allocations in hbm:
  1. Size: 512.00M
     Shape: f32[1048576,3]{1,0:T(8,128)}
     Unpadded size: 12.00M
     XLA label: rows = copy(x)
     ==========================
--- file bare.log
RESOURCE_EXHAUSTED: Out of memory allocating 131072000 bytes.
RESOURCE_EXHAUSTED: Out of memory allocating 131072000 bytes.
--- file compile.log
E0105 10:11:12.131415    77 slow_operation_alarm.cc:73] Constant folding an instruction is taking > 1s:

  %dot_general.2 = f32[1024,256]{1,0} dot(%a, %b), lhs_contracting_dims={1}, rhs_contracting_dims={0}

[Compiling module jit_train for GPU] Very slow compile? If you want to file a bug, run with envvar XLA_FLAGS=...
mlir.py:1365: UserWarning: Some donated buffers were not usable: ShapedArray(float32[256,256]), bfloat16[7].
  warnings.warn("Some donated buffers were not usable:"
INTERNAL: during context [hlo verifier]: Expected instruction to have shape equal to f32[4], actual shape is f32[5]:
%tanh.1 = f32[1024,256]{1,0} tanh(%dot_general.3)
Failed after algsimp
--- file none.log
step 1: loss 2.3
--- transcript
hlosh> :explain gpu.log
out of memory: the device had no room for 158 MiB more
  125 MiB  f32[1024,32000], jit(embed)/jit(_one_hot)/convert_element_type  embed.py:14
  31.2 MiB  f32[32000,256], an argument
  make the largest buffers smaller, hold fewer at once, or split them over more devices

to tie this to your lines, run the program again with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*', :load DIR, and ask again
hlosh> :explain tpu.log
out of memory: the program needs 17.6 GiB of hbm, and the device has 16 GiB
  512 MiB  f32[1048576,3]; all but 12 MiB of it is padding
  make the largest buffers smaller, hold fewer at once, or split them over more devices

to tie this to your lines, run the program again with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*', :load DIR, and ask again
hlosh> :explain none.log
error: none.log holds no message that hlosh knows; it knows those about running out of memory, involuntary rematerialization, slow folding or compiling, unusable donations, and XLA's verifier
hlosh> :explain
error: standard input holds the commands; name the file that has the message
hlosh> :load examples/embed/dump
jit_embed: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :explain gpu.log
out of memory: the device had no room for 158 MiB more
  125 MiB  f32[1024,32000] is %compare_convert_fusion of revision 2  embed.py:14
  31.2 MiB  f32[32000,256] is %table.1 of revision 2  table
  make the largest buffers smaller, hold fewer at once, or split them over more devices
  next: :why alive %compare_convert_fusion
hlosh> :explain bare.log
out of memory: the device had no room for 125 MiB more (2 times)
  125 MiB  f32[1024,32000] is %compare_convert_fusion of revision 2  embed.py:14
  31.2 MiB  f32[32000,256] is %table.1 of revision 2  table
  1 MiB  f32[1024,256] is %ynn_fusion.1 of revision 2  embed.py:14
  the message lists no buffers; these are the largest at the peak of jit_embed, which is 158 MiB
  make the largest buffers smaller, hold fewer at once, or split them over more devices
  next: :why alive %compare_convert_fusion
hlosh> :explain compile.log
slow constant folding: XLA computes this while it compiles, since it depends on constants alone
  f32[1024,256] is %dot_general.2 of revision 1  embed.py:14
  pass the large array as an argument, rather than letting the function capture it
  next: :goto 1, then :operands %dot_general.2

slow compilation: XLA has been at jit_train for a long while
  it is about another program; :load the dump with --module jit_train
  the usual causes are a Python loop that tracing unrolled, and large captured constants
  next: :compiles

a donation does nothing: no result has the shape and type of these arguments
  f32[256,256] is %w.1 of revision 1  w
  bf16[7], an argument
  some of what it names is in no revision of jit_embed, which may be another program, or lack the snapshot of that pass
  return a value of the same shape, type and sharding, or stop donating them
  next: :goto 1, then :users %w.1

XLA's verifier refuses the module: Expected instruction to have shape equal to f32[4], actual shape is f32[5]
  f32[1024,256] is %tanh.1 of revision 1  embed.py:15
  XLA noticed it after the pass algsimp
  if the first revision verifies, a pass of XLA's broke it, which is worth a bug report
  next: :goto 1, then :blame %tanh.1
hlosh> :load examples/tiles.hlo
jit_spread: 2 computations, 11 instructions, for the TPU
hlosh> :explain tpu.log
out of memory: the program needs 17.6 GiB of hbm, and the device has 16 GiB
  512 MiB  f32[1048576,3] is %rows of revision 1  cloud.py:8 (inferred); all but 12 MiB of it is padding
  make the largest buffers smaller, hold fewer at once, or split them over more devices
  next: :why alive %rows
hlosh> :explain gpu.log
out of memory: the device had no room for 158 MiB more
  125 MiB  f32[1024,32000], jit(embed)/jit(_one_hot)/convert_element_type  embed.py:14
  31.2 MiB  f32[32000,256], an argument
  it is about another program; :load the dump with --module jit_embed
  make the largest buffers smaller, hold fewer at once, or split them over more devices
  next: :memory --by source
