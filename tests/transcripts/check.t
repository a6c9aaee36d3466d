# Wrong edits are caught and named; what cannot be run is never a success.
--- file m.hlo
HloModule m, replica_count=4
sum {
  p = f32[] parameter(0)
  q = f32[] parameter(1)
  ROOT s = f32[] add(p, q)
}
ENTRY main {
  a = f32[4] parameter(0)
  b = f32[4] parameter(1)
  unread = f32[4] negate(a)
  gap = f32[4] subtract(a, b)
  pairs = f32[4] all-reduce(gap), replica_groups={{0,1},{2,3}}, to_apply=sum
  part = f32[2] slice(pairs), slice={[1:3]}
  ROOT out = f32[2] negate(part)
}
--- file opaque.hlo
ENTRY main {
  a = f32[2] parameter(0)
  dead = f32[2] negate(a)
  ROOT out = f32[2] custom-call(a), custom_call_target="mine"
}
--- file nan.hlo
ENTRY main {
  a = f32[2] parameter(0)
  dead = f32[2] negate(a)
  none = f32[2] subtract(a, a)
  ROOT out = f32[2] divide(none, none)
}
--- transcript
hlosh> :load m.hlo
m: 2 computations, 10 instructions
hlosh> :edit %gap = f32[4] subtract(b, a)
edited (revision 2)
hlosh> :check
%gap = f32[4] subtract(%b, %a)
error: different: %gap is the first to go wrong
  %gap[0] is 1.01626647, where it was -1.01626647 on replica 0
  result[0] is 0.497344196, where it was -0.497344196 on replica 0
  on random arguments fitted to their uses
hlosh> :undo
undid 2 (edit); now at revision 1 (input)
hlosh> :edit %pairs = f32[4] all-reduce(gap), replica_groups={{0,2},{1,3}}, to_apply=sum
edited (revision 3)
hlosh> :check
%pairs = f32[4] all-reduce(%gap), replica_groups={{0,2},{1,3}}, to_apply=%sum
error: different: %pairs is the first to go wrong
  %pairs[0] is -1.02983928, where it was -0.4217816 on replica 0
  result[0] is -0.579273045, where it was -0.497344196 on replica 0
  on random arguments fitted to their uses
hlosh> :undo
undid 3 (edit); now at revision 1 (input)
hlosh> :edit %unread = f32[4] abs(a)
edited (revision 4)
hlosh> :check
same: revision 1 (input) and revision 4 (edit) agree exactly on 13 sets of random arguments
hlosh> :edit %part = f32[2] slice(pairs), slice={[2:4]}
edited (revision 5)
hlosh> :check 1
%part = f32[2] slice(%pairs), slice={[2:4]}
error: different: %part is the first to go wrong
  %part[0] is -0.893205822, where it was 0.497344196 on replica 0
  result[0] is 0.893205822, where it was -0.497344196 on replica 0
  on random arguments fitted to their uses
hlosh> :goto 1
now at revision 1 (input)
hlosh> :check replication
same: every claim held on 4 devices with different data, in 6 comparisons
hlosh> :assume %gap replicated
assuming %gap is replicated across replicas
hlosh> :check replication
%gap = f32[4] subtract(%a, %b)
error: different: %gap is said to be the same on replica 0 and on replica 1, but is not
hlosh> :set check on
hlosh> :load opaque.hlo
module_main: 1 computation, 3 instructions
hlosh> :run dce
dce: 1 instruction removed, 2 left (revision 2)
not checked: cannot evaluate %out: the custom call "mine" is unknown
cost, as far as known: flops -2 (-100.0%), bytes accessed -16 bytes (-50.0%)
hlosh> :check
error: not checked: cannot evaluate %out: the custom call "mine" is unknown
hlosh> :check replication
error: not checked: there is one device, so nothing to compare; if the header gives no count, :set replicas 4
hlosh> :check m
error: not checked: their parameters differ in number or shape
hlosh> :load nan.hlo
module_main-3: 1 computation, 4 instructions
hlosh> :run dce
dce: 1 instruction removed, 3 left (revision 2)
not checked: result[0] was always NaN or infinite; give arguments that suit it with --args
cost: flops -2 (-33.3%), bytes accessed -16 bytes (-25.0%)
hlosh> :eval --first-nan
%out is the first to make a NaN
  ROOT %out = f32[2] divide(%none, %none)
  %out = f32[2] {-nan, -nan}
    2 NaN  0 infinite
  %none = f32[2] {0, 0}
    min 0  max 0  mean 0  0 NaN  0 infinite
  %none = f32[2] {0, 0}
    min 0  max 0  mean 0  0 NaN  0 infinite
$ hlosh --json opaque.hlo -c ':run dce' -c ':check' | tail -n 1
error: not checked: cannot evaluate %out: the custom call "mine" is unknown
{"command":"check","ok":false,"error":"not checked: cannot evaluate %out: the custom call \"mine\" is unknown","trials":0,"unchecked":null,"verdict":"not checked","culprit":null,"ms":0,"work_ms":0}
