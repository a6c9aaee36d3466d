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
hlosh> :edit %gap = f32[4] subtract(b, a)
hlosh> :check
hlosh> :undo
hlosh> :edit %pairs = f32[4] all-reduce(gap), replica_groups={{0,2},{1,3}}, to_apply=sum
hlosh> :check
hlosh> :undo
hlosh> :edit %unread = f32[4] abs(a)
hlosh> :check
hlosh> :edit %part = f32[2] slice(pairs), slice={[2:4]}
hlosh> :check 1
hlosh> :goto 1
hlosh> :check replication
hlosh> :assume %gap replicated
hlosh> :check replication
hlosh> :set check on
hlosh> :load opaque.hlo
hlosh> :run dce
hlosh> :check
hlosh> :check replication
hlosh> :check m
hlosh> :load nan.hlo
hlosh> :run dce
hlosh> :eval --first-nan
$ hlosh --json opaque.hlo -c ':run dce' -c ':check' | tail -n 1
