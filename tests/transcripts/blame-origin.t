# :blame names only what an instruction has to do with.
--- file module_0000.f.before_optimizations.txt
HloModule f
ENTRY e {
  x = f32[2,3]{1,0} parameter(0)
  other = f32[2,3]{1,0} sine(x), metadata={source_file="f.py" source_line=5}
  sum = f32[3,2]{1,0} custom-call(x), custom_call_target="cumsum", metadata={source_file="f.py" source_line=6}
  ROOT both = (f32[2,3]{1,0}, f32[3,2]{1,0}) tuple(other, sum)
}
--- file module_0000.f.0000.HLO_passes_through_layout_assignment.after_pipeline-start.before_expander.txt
HloModule f
ENTRY e {
  x = f32[2,3]{1,0} parameter(0)
  other = f32[2,3]{1,0} sine(x), metadata={source_file="f.py" source_line=5}
  turned = f32[3,2]{1,0} transpose(x), dimensions={1,0}
  ROOT both = (f32[2,3]{1,0}, f32[3,2]{1,0}) tuple(other, turned)
}
--- file module_0000.f.0001.HLO_passes_through_layout_assignment.after_layout-assignment.before_q.txt
HloModule f
ENTRY e {
  x = f32[2,3]{1,0} parameter(0)
  other = f32[2,3]{1,0} sine(x), metadata={source_file="f.py" source_line=5}
  turned = f32[3,2]{0,1} transpose(x), dimensions={1,0}
  both = (f32[2,3]{1,0}, f32[3,2]{0,1}) tuple(other, turned)
  first = f32[2,3]{1,0} get-tuple-element(both), index=0
  second = f32[3,2]{0,1} get-tuple-element(both), index=1
  copy = f32[3,2]{1,0} copy(second)
  ROOT tuple = (f32[2,3]{1,0}, f32[3,2]{1,0}) tuple(first, copy)
}
--- file module_0000.f.0002.HLO_passes_through_layout_assignment.after_fusion-wrapper.before_r.txt
HloModule f
wrapped {
  p = f32[3,2]{0,1} parameter(0)
  ROOT copy.1 = f32[3,2]{1,0} copy(p)
}
ENTRY e {
  x = f32[2,3]{1,0} parameter(0)
  other = f32[2,3]{1,0} sine(x), metadata={source_file="f.py" source_line=5}
  turned = f32[3,2]{0,1} transpose(x), dimensions={1,0}
  both = (f32[2,3]{1,0}, f32[3,2]{0,1}) tuple(other, turned)
  first = f32[2,3]{1,0} get-tuple-element(both), index=0
  second = f32[3,2]{0,1} get-tuple-element(both), index=1
  wrapped_copy = f32[3,2]{1,0} fusion(second), kind=kLoop, calls=wrapped
  ROOT tuple = (f32[2,3]{1,0}, f32[3,2]{1,0}) tuple(first, wrapped_copy)
}
--- file before.hlo
HloModule f
ENTRY e {
  t = f32[2] parameter(0)
  exp = f32[2] exponential(t)
  ROOT div = f32[2] divide(exp, exp)
}
--- file after.hlo
HloModule f
ENTRY e {
  t = f32[2] parameter(0)
  negate = f32[2] negate(t)
  add = f32[2] add(negate, t)
  ROOT exponential = f32[2] exponential(add)
}
--- transcript
$ mkdir d; sed -i '1s/$/, entry_computation_layout={(f32[2,3]{1,0})->(f32[2,3]{1,0}, f32[3,2]{1,0})}/' module_*; mv module_* d
hlosh> :load d
f: 4 revisions from 4 snapshots, for the CPU
hlosh> :blame %turned
created by passes-before-expander (revision 2) as %turned, in place of %sum
changed by layout-assignment (revision 3): layout
it has no source line; f.py:6 is inferred from %sum, which it replaced
hlosh> :blame %wrapped_copy
created by fusion-wrapper (revision 4) as %wrapped_copy
it holds %copy.1:
  created by layout-assignment (revision 3) as %copy
  fused by fusion-wrapper (revision 4) into %wrapped as %copy.1 [inferred]
  it has no source line; f.py:6 is inferred from %turned, which it reads
hlosh> :why copy %wrapped_copy
%wrapped_copy is a fusion that holds %copy.1
as of revision 3, XLA's pass, replayed as cpu-layout-assignment, where it is %copy
%copy turns f32[3,2] from {0,1} into {1,0}, 24 bytes, because
  %turned is {0,1}: then the transpose moves no data
    %turned wants operand 0 in {1,0}: on CPU operands are row-major by default
  %e has the result{1} in {1,0}: the module's entry layout says so
to remove it
  let the result take any layout [tried: copies 1 -> 0, moving 24 bytes -> 0 bytes]
    :goto 2
    :pin result{1} free
    :run cpu-layout-assignment
$ hlosh --json d -c ':blame %wrapped_copy' | grep -o '"nearest":{[^}]*}'
"nearest":{"relation":"reads","instruction":"turned","source":"f.py:6"}

# %negate reads what the exponential read, but does not stand for it.
$ mkdir s; cp before.hlo s/module_0000.f.before_optimizations.txt; cp after.hlo s/module_0000.f.cpu_after_optimizations.txt
$ hlosh s -c ':blame %negate' -c ':blame %exponential' -c ':goto 1' -c ':where %exp'
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
created by optimizations (revision 2) as %negate
created by optimizations (revision 2) as %exponential, in place of %div
now at revision 1 (input)
%exp
  removed by optimizations (revision 2)
in revision 2 (optimizations) it is gone, with nothing known to stand for it
