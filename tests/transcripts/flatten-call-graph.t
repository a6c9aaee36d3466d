# Each call site gets a callee of its own, at every depth; a reducer keeps the original.
--- file m.hlo
HloModule m
sum {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT s = f32[] add(a, b)
}
twice {
  x = f32[] parameter(0)
  ROOT inner = f32[] call(x, x), to_apply=sum
}
ENTRY main {
  v = f32[4] parameter(0)
  z = f32[] constant(0)
  total = f32[] reduce(v, z), dimensions={0}, to_apply=sum
  first = f32[] call(total), to_apply=twice
  ROOT second = f32[] call(first), to_apply=twice
}
--- file fused.hlo
HloModule fused
inner {
  a = f32[] parameter(0)
  ROOT n = f32[] negate(a)
}
outer {
  x = f32[] parameter(0)
  ROOT f = f32[] fusion(x), kind=kLoop, calls=inner
}
ENTRY main {
  v = f32[] parameter(0)
  first = f32[] call(v), to_apply=outer
  ROOT second = f32[] call(first), to_apply=outer
}
--- transcript
hlosh> :load m.hlo
m: 3 computations, 10 instructions
hlosh> :run flatten-call-graph
flatten-call-graph: 8 instructions added, 0 removed (revision 2)
hlosh> :list --computations
instructions  callers  computation
           3        1  %sum
           3        1  %sum.clone.1
           3        1  %sum.clone
           2        1  %twice
           2        1  %twice.clone
           5        0  %main (the entry)
hlosh> :check
same: revision 1 (input) and revision 2 (flatten-call-graph) agree exactly on 13 sets of random arguments
hlosh> :run flatten-call-graph
flatten-call-graph: nothing changed (revision 3)

# A cloned fusion gets a computation of its own.
hlosh> :load fused.hlo
fused: 3 computations, 7 instructions
hlosh> :run flatten-call-graph
flatten-call-graph: 4 instructions added, 0 removed (revision 2)
hlosh> :list --computations
instructions  callers  computation
           2        1  %inner
           2        1  %inner.clone
           2        1  %outer
           2        1  %outer.clone
           3        0  %main (the entry)
