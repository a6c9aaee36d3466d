# Profiles: attaching one, where the time goes, and time in the other answers.
--- file m.hlo
HloModule step, is_scheduled=true, replica_count=2
add {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT c = f32[] add(a, b)
}
fused {
  p = f32[4096,4096] parameter(0)
  s = f32[4096,4096] sine(p), metadata={op_name="jit(step)/act/op" source_file="m.py" source_line=5}
  ROOT n = f32[4096,4096] negate(s), metadata={op_name="jit(step)/act/op" source_file="m.py" source_line=6}
}
ENTRY e {
  x = f32[4096,4096] parameter(0)
  product = f32[4096,4096] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="jit(step)/dense/op" source_file="m.py" source_line=3}
  sum-start = f32[4096,4096] all-reduce-start(product), replica_groups={}, to_apply=add, metadata={op_name="jit(step)/dense/op" source_file="m.py" source_line=4}
  scale = f32[4096,4096] fusion(product), kind=kLoop, calls=fused, metadata={op_name="jit(step)/act/op" source_file="m.py" source_line=6}
  sum-done = f32[4096,4096] all-reduce-done(sum-start), metadata={op_name="jit(step)/dense/op" source_file="m.py" source_line=4}
  moved = f32[4096,4096]{0,1} copy(sum-done), metadata={op_name="jit(step)/out/op" source_file="m.py" source_line=7}
  ROOT both = (f32[4096,4096], f32[4096,4096]{0,1}) tuple(scale, moved)
}
--- file even.json
{"traceEvents":[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"/device:GPU:0"}},
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"Stream #1"}},
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"Stream #2"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":0,"dur":400,"args":{"hlo_op":"product","hlo_module":"step"}},
{"ph":"X","pid":1,"tid":2,"name":"k","ts":400,"dur":200,"args":{"hlo_op":"sum-start","hlo_module":"step"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":400,"dur":100,"args":{"hlo_op":"scale","hlo_module":"step"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":650,"dur":50,"args":{"hlo_op":"moved","hlo_module":"step"}},
{"ph":"M","pid":2,"name":"process_name","args":{"name":"/device:GPU:1"}},
{"ph":"M","pid":2,"tid":1,"name":"thread_name","args":{"name":"Stream #1"}},
{"ph":"M","pid":2,"tid":2,"name":"thread_name","args":{"name":"Stream #2"}},
{"ph":"X","pid":2,"tid":1,"name":"k","ts":0,"dur":400,"args":{"hlo_op":"product","hlo_module":"step"}},
{"ph":"X","pid":2,"tid":2,"name":"k","ts":400,"dur":200,"args":{"hlo_op":"sum-start","hlo_module":"step"}},
{"ph":"X","pid":2,"tid":1,"name":"k","ts":400,"dur":100,"args":{"hlo_op":"scale","hlo_module":"step"}},
{"ph":"X","pid":2,"tid":1,"name":"k","ts":650,"dur":50,"args":{"hlo_op":"moved","hlo_module":"step"}},
{}]}
--- file uneven.json
{"traceEvents":[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"/device:GPU:0"}},
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"Stream #1"}},
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"Stream #2"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":0,"dur":400,"args":{"hlo_op":"product","hlo_module":"step"}},
{"ph":"X","pid":1,"tid":2,"name":"k","ts":400,"dur":700,"args":{"hlo_op":"sum-start","hlo_module":"step"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":400,"dur":100,"args":{"hlo_op":"scale","hlo_module":"step"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":1150,"dur":50,"args":{"hlo_op":"moved","hlo_module":"step"}},
{"ph":"M","pid":2,"name":"process_name","args":{"name":"/device:GPU:1"}},
{"ph":"M","pid":2,"tid":1,"name":"thread_name","args":{"name":"Stream #1"}},
{"ph":"M","pid":2,"tid":2,"name":"thread_name","args":{"name":"Stream #2"}},
{"ph":"X","pid":2,"tid":1,"name":"k","ts":0,"dur":900,"args":{"hlo_op":"product","hlo_module":"step"}},
{"ph":"X","pid":2,"tid":2,"name":"k","ts":900,"dur":200,"args":{"hlo_op":"sum-start","hlo_module":"step"}},
{"ph":"X","pid":2,"tid":1,"name":"k","ts":900,"dur":100,"args":{"hlo_op":"scale","hlo_module":"step"}},
{"ph":"X","pid":2,"tid":1,"name":"k","ts":1150,"dur":50,"args":{"hlo_op":"moved","hlo_module":"step"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":1200,"dur":200,"args":{"hlo_op":"command_buffer_3","hlo_module":"step"}},
{}]}
--- file other.json
{"traceEvents":[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"/device:GPU:0"}},
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"Stream #1"}},
{"ph":"X","pid":1,"tid":1,"name":"k","ts":0,"dur":5,"args":{"hlo_op":"fusion.9","hlo_module":"step"}},
{}]}
--- file tpu.json
{"traceEvents":[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"/device:TPU:0"}},
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"XLA Modules"}},
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"XLA Ops"}},
{"ph":"X","pid":1,"tid":2,"name":"product","ts":10,"dur":300},
{"ph":"X","pid":1,"tid":1,"name":"step(7)","ts":10,"dur":400},
{"ph":"X","pid":1,"tid":2,"name":"product","ts":900,"dur":50},
{}]}
--- file cpu.json
{"traceEvents":[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"/host:CPU"}},
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"a"}},
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"b"}},
{"ph":"X","pid":1,"tid":1,"name":"product","ts":0,"dur":2,"args":{"hlo_op":"product","hlo_module":"step","run_id":"1"}},
{"ph":"X","pid":1,"tid":2,"name":"end: product","ts":700,"dur":1},
{}]}
--- file cut.json
{"traceEvents":[{"ph":"M","pid":1,"na
--- file empty.json
{"traceEvents":[{}]}
--- transcript
hlosh> :load m.hlo
step: 3 computations, 13 instructions
hlosh> :time
error: this module has no profile; record one with jax.profiler.trace(DIR), and give DIR to :profile or :load; or :set device for an estimate
hlosh> :set device h1000
error: no device is named 'h1000'; give a100, h100, h200, b200, tpu-v4, tpu-v5e, tpu-v5p, tpu-v6e, or figures for a second, as in flops=2e14,bandwidth=8e11
hlosh> :set device h100
hlosh> :time
an estimate, with nothing measured: a step takes at least 219 us on h100 (990 Tflop/s, 3.35 TB/s)
it leaves out 1 kernel: collectives, transfers and those of unknown cost

at least  share  count  instruction  bound by   source
  139 us  63.4%      1  %product     computing  m.py:3
 40.1 us  18.3%      1  %scale       memory     m.py:6
 40.1 us  18.3%      1  %moved       memory     m.py:7
hlosh> :assert time op=dot < 5%
error: this module has no profile; record one with jax.profiler.trace(DIR), and give DIR to :profile or :load
hlosh> :profile even.json
even.json holds no module, so it was matched by names alone
a step takes 700 us, over 1 step on 2 devices; :time says where it goes
hlosh> :time
a step takes 700 us, over 1 step on 2 devices
  computing                  500 us   71.4%
  copies                    50.0 us    7.1%
  waiting for collectives    100 us   14.3%
  idle                      50.0 us    7.1%
leaving out collectives, each device works for 550 us of a step

   time  share  count  flop/s  bytes/s  to gain  instruction  bound by   source
 400 us  53.3%      1   344 T    503 G   261 us  %product     computing  m.py:3
 200 us  26.7%      1       -        -        -  %sum-start              m.py:4
 100 us  13.3%      1   168 G   1.34 T  59.9 us  %scale       memory     m.py:6
50.0 us   6.7%      1       -   2.68 T  9.94 us  %moved       memory     m.py:7
some run at once, so the rows add up to 750 us, and shares are of that
at the limits of h100 (990 Tflop/s, 3.35 TB/s), these kernels would gain at most 331 us
hlosh> :time --by source
a step takes 700 us, over 1 step on 2 devices
  computing                  500 us   71.4%
  copies                    50.0 us    7.1%
  waiting for collectives    100 us   14.3%
  idle                      50.0 us    7.1%
leaving out collectives, each device works for 550 us of a step

   time  share  to gain  source  scope
 400 us  53.3%   261 us  m.py:3  dense
 200 us  26.7%        -  m.py:4  dense
73.7 us   9.8%  44.2 us  m.py:5  act
50.0 us   6.7%  9.94 us  m.py:7  out
26.3 us   3.5%  15.8 us  m.py:6  act
some run at once, so the rows add up to 750 us, and shares are of that
a fusion is timed whole; how it is shared among its lines is a guess from their work
at the limits of h100 (990 Tflop/s, 3.35 TB/s), these kernels would gain at most 331 us
hlosh> :time --by scope --open act
a step takes 700 us, over 1 step on 2 devices
  computing                  500 us   71.4%
  copies                    50.0 us    7.1%
  waiting for collectives    100 us   14.3%
  idle                      50.0 us    7.1%
leaving out collectives, each device works for 550 us of a step

   time  share  to gain  instruction   source
73.7 us   9.8%  44.2 us  %s in %scale  m.py:5
26.3 us   3.5%  15.8 us  %n in %scale  m.py:6
some run at once, so the rows add up to 750 us, and shares are of that
a fusion is timed whole; how it is shared among its lines is a guess from their work
at the limits of h100 (990 Tflop/s, 3.35 TB/s), these kernels would gain at most 331 us
hlosh> :time --by kind --sort gain
a step takes 700 us, over 1 step on 2 devices
  computing                  500 us   71.4%
  copies                    50.0 us    7.1%
  waiting for collectives    100 us   14.3%
  idle                      50.0 us    7.1%
leaving out collectives, each device works for 550 us of a step

   time  share  count  to gain  kind
 400 us  53.3%      1   261 us  a matrix product
 100 us  13.3%      1  59.9 us  a loop over its output
50.0 us   6.7%      1  9.94 us  a copy
 200 us  26.7%      1        -  a collective
some run at once, so the rows add up to 750 us, and shares are of that
at the limits of h100 (990 Tflop/s, 3.35 TB/s), these kernels would gain at most 331 us
hlosh> :show %scale
%scale = f32[4096,4096] fusion(%product), kind=kLoop, calls=%fused
  kernel       a loop over its output
  fused        sine, negate
  time         100 us a step (13.3%); 168 Gflop/s, 1.34 TB/s; bound by memory, with at most 59.9 us to gain
  in           %e (the entry)
  operands     %product  dot, f32[4096,4096]
  users        %both  tuple, 2 elements
  size         64 MiB, 16,777,216 elements
  layout       f32[4096,4096]  row-major (none is written)
  replication  unique
  source       m.py:6
  scope        act
  op name      jit(step)/act/op
hlosh> :show %x
%x = f32[4096,4096] parameter(0)
  time         none: the profile has no event of it
  in           %e (the entry)
  users        %product  dot, f32[4096,4096]
  size         64 MiB, 16,777,216 elements
  layout       f32[4096,4096]  row-major (none is written)
  replication  unique
  argument     parameter 0
hlosh> :copies
1 copy, moving 64 MiB
 moved  runs     time  copy    shape           source  cause
64 MiB     1  50.0 us  %moved  f32[4096,4096]  m.py:7  layout

 moved  copies  cause
64 MiB       1  layout

 moved  copies  source
64 MiB       1  m.py:7
hlosh> :collectives
across 2 replicas (from the header)
collective  kind              groups  mode            bytes  runs    time  before  after       meanwhile                        source
%sum-start  all-reduce-start  {}      cross_replica  64 MiB     1  200 us  unique  replicated  1 kernel, 16.8 M flops, 128 MiB  m.py:4

none is known to be redundant, and none runs under a condition that may differ

kind              count  runs   bytes
all-reduce-start      1     1  64 MiB

groups        count  runs   bytes
1 group of 2      1     1  64 MiB
hlosh> :kernels --sort time
4 kernels
kernel       flops    bytes  runs     time  kind                    fused inside  source
%product     137 G  192 MiB     1   400 us  a matrix product                      m.py:3
%sum-start  16.8 M  128 MiB     1   200 us  a collective                          m.py:4
%scale      16.8 M  128 MiB     1   100 us  a loop over its output  sine, negate  m.py:6, 5
%moved           0  128 MiB     1  50.0 us  a copy                                m.py:7
hlosh> :source
m.py is not on this machine; :set source-path FOLDER, or OLD=NEW, says where it is
   time   flops  accessed  at peak  copies  collectives    sent  line
 400 us   137 G   192 MiB   64 MiB                                  3
 200 us  16.8 M   128 MiB   64 MiB                    1  64 MiB     4
73.7 us            64 MiB                                           5
26.3 us  16.8 M    64 MiB   64 MiB                                  6
50.0 us           128 MiB                1                          7
in arguments, or on no line above: at peak 64 MiB
hlosh> :scopes
   time   flops  accessed  at peak  copies  collectives    sent  scope
 750 us   137 G   576 MiB  256 MiB       1            1  64 MiB  step
 600 us   137 G   320 MiB  128 MiB                    1  64 MiB    dense
 400 us   137 G   192 MiB   64 MiB                                   m.py:3
 200 us  16.8 M   128 MiB   64 MiB                    1  64 MiB      m.py:4
 100 us  16.8 M   128 MiB   64 MiB                                 act
73.7 us            64 MiB                                            m.py:5
26.3 us  16.8 M    64 MiB   64 MiB                                   m.py:6
50.0 us           128 MiB                1                         out
50.0 us           128 MiB                1                           m.py:7
                            64 MiB                                 arguments
                            64 MiB                                   parameter 0
hlosh> :why copy %moved
%moved copies %sum-done, 64 MiB, to turn f32[4096,4096] into f32[4096,4096]{0,1}
it was already in the input; to see why the layouts differ, :load the folder that --xla_dump_to wrote
time of %moved: 50.0 us a step (6.7%); 2.68 TB/s; bound by memory, with at most 9.94 us to gain
hlosh> :dot --color time
digraph hlosh {
	graph [fontname="Arial,Helvetica,sans-serif",
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="15" color="#1f2933"><b>%e</b></font></td></tr><tr><td align="left"><font point-size="11" color="#5f6b7a">step@1</font></td></tr><tr><td height="6"></td></tr><tr><td><table align="left" fixedsize="true" border="0" cellspacing="0" cellpadding="0"><tr><td fixedsize="true" width="16" height="12" border="1" bgcolor="#fdbe7c" color="#bf6c16"></td><td width="5"></td><td align="left"><font point-size="10" color="#1f2933">5% to 25%</font></td><td width="12"></td><td fixedsize="true" width="16" height="12" border="1" bgcolor="#f7965a" color="#9e4206"></td><td width="5"></td><td align="left"><font point-size="10" color="#1f2933">25% or more</font></td><td width="12"></td></tr></table></td></tr><tr><td height="12"></td></tr></table>>,
		labeljust=l,
		labelloc=t,
		newrank=true,
		nodesep=0.25,
		pad=0.2,
		ranksep=0.34,
		tooltip=" "
	];
	node [fontname="Arial,Helvetica,sans-serif",
		height=0.1,
		label="\N",
		margin="0.13,0.08",
		shape=box,
		style="rounded,filled",
		width=0.1
	];
	edge [arrowsize=0.55,
		color="#97a1ad",
		fontcolor="#5f6b7a",
		fontname="Arial,Helvetica,sans-serif",
		fontsize=9,
		labelangle=27,
		labeldistance=1.5
	];
	n0	[color="#aab3be",
		fillcolor="#ffffff",
		id=n0,
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="12" color="#1f2933"><b>%x</b></font></td></tr><tr><td align="left"><font point-size="11" color="#1f2933">parameter 0  f32[4096,4096]</font></td></tr></table>>,
		penwidth=0.8,
		tooltip="%x = f32[4096,4096] parameter(0)"];
	n1	[color="#9e4206",
		fillcolor="#f7965a",
		id=n1,
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="12" color="#1f2933"><b>%product</b></font></td></tr><tr><td align="left"><font point-size="11" color="#1f2933">dot  f32[4096,4096]</font></td></tr><tr><td align="left"><font point-size="10" color="#1f2933"><b>400 us a step</b></font></td></tr></table>>,
		penwidth=0.8,
		tooltip="%product = f32[4096,4096] dot(%x, %x), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name=&quot;jit(step)/dense/\
op&quot; source_file=&quot;m.py&quot; source_line=3}&#10;m.py:3"];
	n0 -> n1	[headlabel="0,1",
		penwidth=2.70];
	n2	[color="#9e4206",
		fillcolor="#f7965a",
		id=n2,
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="12" color="#1f2933"><b>%sum-start</b></font></td></tr><tr><td align="left"><font point-size="11" color="#1f2933">all-reduce-start  f32[4096,4096]</font></td></tr><tr><td align="left"><font point-size="10" color="#5f6b7a">by add</font></td></tr><tr><td align="left"><font point-size="10" color="#1f2933"><b>200 us a step</b></font></td></tr></table>>,
		penwidth=0.8,
		tooltip="%sum-start = f32[4096,4096] all-reduce-start(%product), replica_groups={}, to_apply=%add, metadata={op_name=&quot;jit(step)/dense/\
op&quot; source_file=&quot;m.py&quot; source_line=4}&#10;m.py:4"];
	n1 -> n2	[penwidth=2.70];
	n3	[color="#bf6c16",
		fillcolor="#fdbe7c",
		id=n3,
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="12" color="#1f2933"><b>%scale</b></font></td></tr><tr><td align="left"><font point-size="11" color="#1f2933">fusion  f32[4096,4096]</font></td></tr><tr><td align="left"><font point-size="10" color="#5f6b7a">► 3 inside %fused</font></td></tr><tr><td align="left"><font point-size="10" color="#1f2933"><b>100 us a step</b></font></td></tr></table>>,
		penwidth=0.8,
		tooltip="%scale = f32[4096,4096] fusion(%product), kind=kLoop, calls=%fused, metadata={op_name=&quot;jit(step)/act/op&quot; source_file=&\
quot;m.py&quot; source_line=6}&#10;m.py:6"];
	n1 -> n3	[penwidth=2.70];
	n4	[color="#aab3be",
		fillcolor="#ffffff",
		id=n4,
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="12" color="#1f2933"><b>%sum-done</b></font></td></tr><tr><td align="left"><font point-size="11" color="#1f2933">all-reduce-done  f32[4096,4096]</font></td></tr></table>>,
		penwidth=0.8,
		tooltip="%sum-done = f32[4096,4096] all-reduce-done(%sum-start), metadata={op_name=&quot;jit(step)/dense/op&quot; source_file=&quot;m.py&\
quot; source_line=4}&#10;m.py:4"];
	n2 -> n4	[penwidth=2.70];
	n6	[color="#aab3be",
		fillcolor="#ffffff",
		id=n6,
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="12" color="#1f2933"><b>ROOT %both</b></font></td></tr><tr><td align="left"><font point-size="11" color="#1f2933">tuple  (f32[4096,4096], f32[4096,4096]{0,1})</font></td></tr></table>>,
		penwidth=0.8,
		tooltip="ROOT %both = (f32[4096,4096], f32[4096,4096]{0,1}) tuple(%scale, %moved)"];
	n3 -> n6	[headlabel=0,
		penwidth=2.70];
	n5	[color="#bf6c16",
		fillcolor="#fdbe7c",
		id=n5,
		label=<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr><td align="left"><font point-size="12" color="#1f2933"><b>%moved</b></font></td></tr><tr><td align="left"><font point-size="11" color="#1f2933">copy  f32[4096,4096]{0,1}</font></td></tr><tr><td align="left"><font point-size="10" color="#1f2933"><b>{1,0} → {0,1}</b></font></td></tr><tr><td align="left"><font point-size="10" color="#1f2933"><b>50.0 us a step</b></font></td></tr></table>>,
		penwidth=1.6,
		tooltip="%moved = f32[4096,4096]{0,1} copy(%sum-done), metadata={op_name=&quot;jit(step)/out/op&quot; source_file=&quot;m.py&quot; source_\
line=7}&#10;m.py:7"];
	n4 -> n5	[penwidth=2.70];
	n5 -> n6	[headlabel=1,
		penwidth=2.70];
}
hlosh> :assert time op=all-reduce-start < 30%
hlosh> :assert time scope=dense < 50%
error: assertion failed: found 80.0%, expected < 50.0%
hlosh> :assert time --part collectives < 15%
hlosh> :assert time < 15%
error: say whose share it is, by filters or by --part; as in :assert time op=copy < 5%
hlosh> :assert time op=dot < 15
error: '15' is no share; write one from 0% to 100%
hlosh> :profile other.json
error: the step of other.json is another program: the module lacks 1 of the 1 instructions that it timed, first %fusion.9; dump and profile in one run, or :load the profile by itself
hlosh> :profile cut.json
error: cut.json: at byte 37, the trace is cut off or damaged (unexpected newline near '"na'); fetch the file again
hlosh> :profile empty.json
error: empty.json times no instruction of any XLA program; run a step inside jax.profiler.trace, and wait there with block_until_ready
hlosh> :profile m.hlo
error: m.hlo is no profile; give the folder that jax.profiler.trace wrote, or the .xplane.pb in it
hlosh> :profile even.json --module stop
error: no program 'stop' ran in even.json; it has step
hlosh> :time --top 1
a step takes 700 us, over 1 step on 2 devices
  computing                  500 us   71.4%
  copies                    50.0 us    7.1%
  waiting for collectives    100 us   14.3%
  idle                      50.0 us    7.1%
leaving out collectives, each device works for 550 us of a step

  time  share  count  flop/s  bytes/s  to gain  instruction  bound by   source
400 us  53.3%      1   344 T    503 G   261 us  %product     computing  m.py:3
and 3 more; --all lists them
some run at once, so the rows add up to 750 us, and shares are of that
at the limits of h100 (990 Tflop/s, 3.35 TB/s), these kernels would gain at most 331 us
hlosh> :edit %n = f32[4096,4096] abs(s)
edited (revision 2)
hlosh> :set device flops=1e15
hlosh> :time
error: the profile is of revision 1, which is what ran; :goto 1; or :set device for an estimate
hlosh> :undo
undid 2 (edit); now at revision 1 (input)
hlosh> :load m.hlo --as slower
slower: 3 computations, 13 instructions
hlosh> :profile uneven.json
uneven.json holds no module, so it was matched by names alone
a step takes 1.30 ms, over 1 step on 2 devices; :time says where it goes
hlosh> :time --top 2
a step takes 1.30 ms, over 1 step on 2 devices
  computing                  750 us   57.7%
  unmatched                  100 us    7.7%
  copies                    50.0 us    3.8%
  waiting for collectives    350 us   26.9%
  idle                      50.0 us    3.8%
leaving out collectives, the devices work for 750 us to 1.05 ms of a step
GPU:1 is a straggler: it works for 1.05 ms, where 750 us is usual
100 us a step matches no instruction, most of it named command_buffer_3; profile again with XLA_FLAGS=--xla_gpu_enable_command_buffer=

  time  share  count  flop/s  bytes/s  instruction  source
650 us  48.1%      1   211 T    310 G  %product     m.py:3
450 us  33.3%      1       -        -  %sum-start   m.py:4
and 2 more; --all lists them
with :set device, this also says what bounds each kernel
hlosh> :assert time op=copy < 8%
error: assertion not proved: found 3.7% to 11.1%, since some time matches no instruction, and expected < 8.0%; :time says how to mend that
hlosh> :diff step slower
step@1 (input) -> revision 1 (input)
step 700 us -> 1.30 ms (+86%); peak, flops, bytes accessed, bytes sent, copies and kernels the same
   time  source
+250 us  m.py:3  the same work, in another time
+250 us  m.py:4  the same work, in another time
instructions: no difference
hlosh> :profile tpu.json
tpu.json holds no module, so it was matched by names alone
a step takes 400 us, over 1 step on 1 device; :time says where it goes
hlosh> :time
a step takes 400 us, over 1 step on 1 device
  computing                  300 us   75.0%
  idle                       100 us   25.0%
the devices also spent 50.0 us in all on events that name no program, such as transfers

  time   share  count  flop/s  bytes/s  instruction  source
300 us  100.0%      1   458 T    671 G  %product     m.py:3
with :set device, this also says what bounds each kernel
hlosh> :profile cpu.json
cpu.json holds no module, so it was matched by names alone
a step takes 701 us, over 1 step on 1 device; :time says where it goes
hlosh> :time
a step takes 701 us, over 1 step on 1 device
  computing                  701 us  100.0%

  time   share  count  flop/s  bytes/s  instruction  source
701 us  100.0%      1   196 T    287 G  %product     m.py:3
with :set device, this also says what bounds each kernel
hlosh> :load cpu.json
error: cpu.json has the times of step, but not its module; :load the dump of that run, and then give this file to :profile
