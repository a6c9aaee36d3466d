# Fragments say what they lack, and no answer takes one for a whole module.
--- file oom.txt
RESOURCE_EXHAUSTED: Ran out of memory in memory space hbm.
  1. Size: 2.00G
     Operator: op_name="jit(f)/tanh" source_file="net.py" source_line=12
     Shape: f32[4194304,3]{1,0:T(8,128)}
     XLA label: fusion.4 = fusion(points), kind=kLoop, calls=fused_computation.4
--- file elided.hlo
HloModule elided
ENTRY main (a: f32[8], b: f32[8]) -> f32[8] {
  b = f32[8] parameter(1)
  ...
  twice = f32[8] add(b, b)
  ROOT sum = f32[8] add(f32[8] lost, twice)
}
--- file shapeless.hlo
x = f32[4] negate(y)
--- file callee.hlo
HloModule callee
plus {
  l = f32[] parameter(0)
  r = f32[] parameter(1)
  ROOT s = f32[] add(l, r)
}
ENTRY main {
  v = f32[4] parameter(0)
  z = f32[] constant(0)
  ROOT t = f32[] reduce(v, z), dimensions={0}, to_apply=plsu
}
--- file ranks.log
0: HloModule step
1: HloModule step
0: ENTRY main {
1: ENTRY main {
1:   v = f32[4] parameter(0)
0:   v = f32[4] parameter(0)
0:   ROOT r = f32[4] negate(v)
1:   ROOT r = f32[4] abs(v)
0: }
1: }
--- file mixed.log
I0101 00:00:00.000001 11 a.cc:1] ENTRY main {
I0101 00:00:00.000002 11 a.cc:1]   v = f32[4] parameter(0)
I0101 00:00:00.000003 22 a.cc:1]   stranger = f32[] constant(1)
I0101 00:00:00.000004 11 a.cc:1]   ROOT r = f32[4] negate(v)
I0101 00:00:00.000005 11 a.cc:1] }
--- file cell.ipynb
{"outputs": [{"text": [
  "HloModule cell\n",
  "ENTRY main {\n",
  "  ROOT v = f32[4] parameter(0), metadata={op_name=\"v\"}\n",
  "}"
]}]}
--- transcript
hlosh> :load oom.txt
module_fragment: 2 computations, 4 instructions, for the TPU
it is a fragment, so totals are lower bounds; :find op=missing lists the gaps
oom.txt: skipped 4 lines that are no part of a module, from line 1 on; removed the words around an instruction; the instructions from line 5 form a computation; the value %points is missing; the computation %fused_computation.4 is missing
hlosh> :padding
1 value padded; of the peak of 2 GiB, padding is 2.0 GiB
 wasted  laid out    data  value      shape                         why                                      source
2.0 GiB     2 GiB  48 MiB  %fusion.4  f32[4194304,3]{1,0:T(8,128)}  its last dimension, 3, is padded to 128  net.py:12
hlosh> :cost
module_fragment: flops ?, transcendentals ?, bytes accessed ?, bytes sent ?
flops  transcendentals  bytes accessed  bytes sent
    ?                ?               ?           ?  %points  missing  net.py:12 (inferred)
    ?                ?               ?           ?  %fusion.4  fusion  net.py:12
not known: %missing_body, a part that the text leaves out
not known: %points, a part that the text leaves out
not known: %fusion.4, whose operand is left out with its shape
hlosh> :save oom.txt
error: oom.txt holds more than the text of a module, which would be lost; name another file, or replace it with --force
hlosh> :load elided.hlo
elided: 1 computation, 6 instructions
it is a fragment, so totals are lower bounds; :find op=missing lists the gaps
elided.hlo: lines are left out where it says so; the value %lost is missing
hlosh> :list
ENTRY %main (a: f32[8], b: f32[8]) -> f32[8] {
  %a = f32[8] parameter(0)
  %lost = f32[8] missing()
  %missing_part = () missing()
  %b = f32[8] parameter(1)
  %twice = f32[8] add(%b, %b)
  ROOT %sum = f32[8] add(%lost, %twice)
}
hlosh> :cost
elided: flops 16+?, transcendentals ?, bytes accessed 192 bytes+?, bytes sent ?
flops  transcendentals  bytes accessed  bytes sent  share
    8                0        96 bytes           0  50.0%  %twice  add
    8                0        96 bytes           0  50.0%  %sum  add
    ?                ?               ?           ?      ?  %lost  missing
    ?                ?               ?           ?      ?  %missing_part  missing
not known: %lost, a part that the text leaves out
not known: %missing_part, a part that the text leaves out
hlosh> :memory
elided: an estimated peak of 128 bytes+?, over the order of its text, since it has no schedule
in all: arguments 64 bytes, outputs 32 bytes, constants 0 bytes, temporaries 64 bytes
  ▄▆▆▆██  6 instructions
the peak is at %twice
alive there: 64 bytes in 2 parameters, 64 bytes in 2 temporaries
    size  buffer  shape   source       held
32 bytes  %a      f32[8]  parameter 0  as a parameter
32 bytes  %b      f32[8]  parameter 1  as a parameter
32 bytes  %lost   f32[8]  -            until %sum
32 bytes  %twice  f32[8]  -            until %sum
hlosh> :assert count op=copy == 0
error: assertion not proved: found at least 0 instructions, which is only a lower bound, and expected exactly 0; this module is a fragment
hlosh> :assert count op=add >= 2
hlosh> :run dce
dce: nothing changed (revision 2)
hlosh> :check
error: not checked: cannot evaluate %lost: it stands for a part that the text leaves out
hlosh> :eval %twice
%twice = f32[8] {1.21875, 3.59375, -3.09375, -3.71875, -2.15625, 1.53125, 0.78125, -0.03125}
  min -3.71875  max 3.59375  mean -0.234375  0 NaN  0 infinite
hlosh> :dot -o elided.svg
wrote elided.svg: %main
hlosh> :load shapeless.hlo
module_fragment-3: 1 computation, 2 instructions
it is a fragment, so totals are lower bounds; :find op=missing lists the gaps
shapeless.hlo: the instructions from line 1 form a computation; the value %y is missing
hlosh> :run dce
error: shapeless.hlo:1:42: %x: operand 0 (%y): expected an array of numbers, found opaque[]
cannot run a pass, since this is a fragment that lacks what its instructions need; :find op=missing lists the gaps, and the whole module has none
hlosh> :load callee.hlo
error: callee.hlo:10:57: no computation is named %plsu; did you mean '%plus'?
    ROOT t = f32[] reduce(v, z), dimensions={0}, to_apply=plsu
                                                          ^
hlosh> :load ranks.log
step: 1 computation, 2 instructions
step-5: 1 computation, 2 instructions
ranks.log: removed log prefixes
hlosh> :find op=abs
in %main
  ROOT %r = f32[4] abs(%v)
1 match
hlosh> :use step
now at step@1
hlosh> :find op=negate
in %main
  ROOT %r = f32[4] negate(%v)
1 match
hlosh> :load mixed.log
module_main: 1 computation, 2 instructions
mixed.log: skipped line 3, which is no part of a module; removed log prefixes
hlosh> :load cell.ipynb
cell: 1 computation, 1 instruction
cell.ipynb: skipped 2 lines that are no part of a module, from line 1 on; removed quotes and escapes
$ head -c 330 examples/train_step.hlo | hlosh - -c :modules
<stdin>: line 10 is cut off, so it is left out; the text is cut off at line 10
* train_step  revision 1 of 1, 6 instructions
