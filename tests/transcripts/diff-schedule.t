# Order is a difference where it is a schedule.
--- file schedule-narrow.hlo
HloModule m, is_scheduled=true
add { a = f32[] parameter(0)
 b = f32[] parameter(1)
 ROOT c = f32[] add(a, b) }
ENTRY e {
  p = f32[] parameter(0)
  q = f32[] parameter(1)
  z = f32[] constant(0)
  b1 = f32[1048576]{0} broadcast(p), dimensions={}
  r1 = f32[] reduce(b1, z), dimensions={0}, to_apply=add
  b2 = f32[1048576]{0} broadcast(q), dimensions={}
  r2 = f32[] reduce(b2, z), dimensions={0}, to_apply=add
  ROOT s = f32[] add(r1, r2)
}
--- file schedule-wide.hlo
HloModule m, is_scheduled=true
add { a = f32[] parameter(0)
 b = f32[] parameter(1)
 ROOT c = f32[] add(a, b) }
ENTRY e {
  p = f32[] parameter(0)
  q = f32[] parameter(1)
  z = f32[] constant(0)
  b1 = f32[1048576]{0} broadcast(p), dimensions={}
  b2 = f32[1048576]{0} broadcast(q), dimensions={}
  r1 = f32[] reduce(b1, z), dimensions={0}, to_apply=add
  r2 = f32[] reduce(b2, z), dimensions={0}, to_apply=add
  ROOT s = f32[] add(r1, r2)
}
--- transcript
hlosh> :load schedule-narrow.hlo --as narrow
narrow: 2 computations, 11 instructions
hlosh> :load schedule-wide.hlo --as wide
wide: 2 computations, 11 instructions
hlosh> :diff narrow wide
narrow@1 (input) -> revision 1 (input)
peak 4.0 MiB -> 8.0 MiB (+100%); flops, bytes accessed, bytes sent, copies and kernels the same
this module has no metadata, so answers go by instruction; JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1
instructions: only the schedule differs
rescheduled in e
  ~ %b2: now after %b1
hlosh> :diff narrow wide op=add
narrow@1 (input) -> revision 1 (input): no difference in what the filters pick
$ sed 's/b1/first/g; s/r2/last/g' schedule-narrow.hlo > renamed.hlo
hlosh> :load renamed.hlo --as renamed
renamed: 2 computations, 11 instructions
hlosh> :diff narrow renamed
narrow@1 (input) -> revision 1 (input)
peak, flops, bytes accessed, bytes sent, copies and kernels the same
this module has no metadata, so answers go by instruction; JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1
instructions: no difference
$ sed 's/add(r1/subtract(r1/' schedule-wide.hlo > edited.hlo
hlosh> :load edited.hlo --as edited
edited: 2 computations, 11 instructions
hlosh> :diff narrow edited
narrow@1 (input) -> revision 1 (input)
peak 4.0 MiB -> 8.0 MiB (+100%); flops, bytes accessed, bytes sent, copies and kernels the same
this module has no metadata, so answers go by instruction; JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1
instructions: 0 added, 0 removed, 1 changed (opcode 1)
changed in e
  ~ %s: opcode
    - ROOT %s = f32[] add(%r1, %r2)
    + ROOT %s = f32[] subtract(%r1, %r2)
rescheduled in e
  ~ %b2: now after %b1
$ sed 's/, is_scheduled=true//' schedule-narrow.hlo > a.hlo; sed 's/, is_scheduled=true//' schedule-wide.hlo > b.hlo
hlosh> :load a.hlo --as a
a: 2 computations, 11 instructions
hlosh> :load b.hlo --as b
b: 2 computations, 11 instructions
hlosh> :diff a b
a@1 (input) -> revision 1 (input)
peak 4.0 MiB -> 8.0 MiB (+100%); flops, bytes accessed, bytes sent and copies the same
this module has no metadata, so answers go by instruction; JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1
instructions: no difference
$ hlosh --json -c ':load schedule-narrow.hlo --as a' -c ':load schedule-wide.hlo --as b' -c ':diff a b' | tail -1
this module has no metadata, so answers go by instruction; JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1
{"command":"diff","ok":true,"flags":null,"by":"instruction","collectives":[],"before":"a@1 (input)","after":"revision 1 (input)","added":[],"removed":[],"changed":[],"header_changed":false,"rescheduled":[{"computation":"e","instruction":"b2","opcode":"broadcast"}],"reordered":true,"cost":{"before":{"flops":2097151,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":16777252,"bytes_sent":0,"peak_bytes":4194324,"copies":0,"kernels":5},"after":{"flops":2097151,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":16777252,"bytes_sent":0,"peak_bytes":8388624,"copies":0,"kernels":5}},"ms":0,"work_ms":0}
