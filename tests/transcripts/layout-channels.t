# One layout a channel: within a module, between a send and its recv, and across loaded modules.
--- file a.hlo
HloModule a
sum {
  x = f32[] parameter(0)
  y = f32[] parameter(1)
  ROOT s = f32[] add(x, y)
}
ENTRY main {
  p = f32[2,3]{0,1} parameter(0)
  ROOT r = f32[2,3]{0,1} all-reduce(p), channel_id=1, replica_groups={{0}}, to_apply=sum
}
--- file clash.hlo
HloModule clash
sum {
  x = f32[] parameter(0)
  y = f32[] parameter(1)
  ROOT s = f32[] add(x, y)
}
ENTRY main {
  p = f32[2,3]{0,1} parameter(0)
  a = f32[2,3]{0,1} all-reduce(p), channel_id=1, replica_groups={{0}}, constrain_layout=true, to_apply=sum
  ROOT b = f32[2,3]{1,0} all-reduce(a), channel_id=1, replica_groups={{0}}, constrain_layout=true, to_apply=sum
}
--- file pair.hlo
HloModule pair
ENTRY main {
  p = f32[2,3]{1,0} parameter(0)
  t = token[] after-all()
  s = (f32[2,3], u32[], token[]) send(p, t), channel_id=4
  sent = token[] send-done(s), channel_id=4
  r = (f32[2,3], u32[], token[]) recv(t), channel_id=4
  got = (f32[2,3], token[]) recv-done(r), channel_id=4
  ROOT v = f32[2,3]{0,1} get-tuple-element(got), index=0
}
--- transcript
$ sed 's/{0,1}/{1,0}/; s/Module a/Module b/' a.hlo > b.hlo; sed 's/2,3/4,3/; s/Module a/Module c/' a.hlo > c.hlo
hlosh> :load a.hlo
a: 2 computations, 5 instructions
hlosh> :channels
channel  kind        carries        decided by  used by
1        all-reduce  f32[2,3]{0,1}  -           %r
the layouts are as written: no layout assignment has decided them
hlosh> :run layout-assignment
layout-assignment: 0 layouts changed, 0 copies added (revision 2)
hlosh> :load b.hlo
b: 2 computations, 5 instructions
hlosh> :run layout-assignment
layout-assignment: 1 layout changed, 2 copies added (revision 2)
cost: bytes accessed +96 bytes (+200.0%)
hlosh> :list
ENTRY %main (p: f32[2,3]) -> f32[2,3] {
  %p = f32[2,3]{1,0} parameter(0)
  %copy = f32[2,3]{0,1} copy(%p)
  %r = f32[2,3]{0,1} all-reduce(%copy), channel_id=1, replica_groups={{0}}, to_apply=%sum
  ROOT %copy.1 = f32[2,3]{1,0} copy(%r)
}
... and 1 other computation; see :list --computations
hlosh> :channels
channel  kind        carries        decided by  used by
1        all-reduce  f32[2,3]{0,1}  %r of a     %r, %r of a
hlosh> :why layout %r
%r is {0,1}: all ends of channel 1 have one layout
  %r has its channel in {0,1}: %r of a already uses this layout on the channel
hlosh> :undo
undid 2 (layout-assignment); now at revision 1 (input)
hlosh> :pin %r {1,0}
pinned: %r {1,0}
hlosh> :run layout-assignment
error: a pin cannot hold:
  %r is {1,0}: you asked for it with :pin %r {1,0}
  %r is {0,1}: all ends of channel 1 have one layout
    and %r has its channel in {0,1}: %r of a already uses this layout on the channel
take it back with :unpin, or pin a user of the value instead
hlosh> :unpin
no pins
hlosh> :load c.hlo
c: 2 computations, 5 instructions
hlosh> :run layout-assignment
error: channel 1 carries f32[2,3] at %r of a, but f32[4,3] at %r of c; give them different channel ids
hlosh> :use a
now at a@2
hlosh> :undo
undid 2 (layout-assignment); now at revision 1 (input)
hlosh> :use b
now at b@1
hlosh> :run layout-assignment
layout-assignment: 0 layouts changed, 0 copies added (revision 3)
$ hlosh clash.hlo -c ':run layout-assignment'
error: two layouts clash on a channel:
  %a is {0,1}: with constrain_layout=true, the written layout stands
  %a is {1,0}: all ends of channel 1 have one layout
    and %b is {1,0}: with constrain_layout=true, the written layout stands
write one layout on both ends, or give them different channel ids
[exit 1]
$ sed 's/Module clash/&, num_partitions=2/' clash.hlo | hlosh - -c ':run layout-assignment' -c :channels
layout-assignment: 0 layouts changed, 1 copy added (revision 2)
cost: bytes accessed +48 bytes (+50.0%)
channel  kind        carries          decided by  used by
1        all-reduce  its ends differ  -           %a, %b
the module is SPMD, so all-reduces that share an id need not agree
$ hlosh pair.hlo -c ':run layout-assignment' -c :list -c ':verify --layouts' -c ':why layout %s' -c ':why copy %copy'
layout-assignment: 4 layouts changed, 1 copy added (revision 2)
cost: bytes accessed +48 bytes (+85.7%)
ENTRY %main (p: f32[2,3]) -> f32[2,3] {
  %p = f32[2,3]{1,0} parameter(0)
  %t = token[] after-all()
  %copy = f32[2,3]{0,1} copy(%p)
  %s = (f32[2,3]{0,1}, u32[], token[]) send(%copy, %t), channel_id=4
  %sent = token[] send-done(%s), channel_id=4
  %r = (f32[2,3]{0,1}, u32[], token[]) recv(%t), channel_id=4
  %got = (f32[2,3]{0,1}, token[]) recv-done(%r), channel_id=4
  ROOT %v = f32[2,3]{0,1} get-tuple-element(%got), index=0
}
no errors in 8 instructions
%s{0} is {0,1}, because
  %copy is {0,1}: all ends of channel 4 have one layout
    %r has its channel in {0,1}: it is the first end of channel 4 to be decided
    %main has the result in {0,1}: the module's entry layout says so
%copy is for %s, whatever the layouts: a send needs its own buffer
$ hlosh pair.hlo --json -c ':run layout-assignment' -c :channels | tail -n 1
{"command":"channels","ok":true,"channels":[{"kind":"send/recv","channel":4,"shape":"f32[2,3]{0,1}","layout":"{0,1}","decided_by":"r","users":[{"computation":"main","instruction":"s","opcode":"send"},{"computation":"main","instruction":"r","opcode":"recv"}],"users_elsewhere":[]}],"ms":0,"work_ms":0}
