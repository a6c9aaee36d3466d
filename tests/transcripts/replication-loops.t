# A difference that spreads through a loop, a collective that may hang, assumptions, and bad groups.
--- file spread.hlo
HloModule spread, replica_count=4
sum {
  x = f32[] parameter(0)
  y = f32[] parameter(1)
  ROOT s = f32[] add(x, y)
}
test {
  now = (f32[], f32[]) parameter(0)
  ROOT more = pred[] constant(true)
}
body {
  state = (f32[], f32[]) parameter(0)
  a = f32[] get-tuple-element(state), index=0
  noise = f32[] rng(a, a), distribution=rng_uniform
  ROOT next = (f32[], f32[]) tuple(noise, a)
}
yes {
  v = f32[] parameter(0)
  ROOT total = f32[] all-reduce(v), replica_groups={{0,1},{2,3}}, to_apply=sum
}
no {
  ROOT w = f32[] parameter(0)
}
ENTRY main {
  flag = pred[] parameter(0)
  zero = f32[] constant(0)
  start = (f32[], f32[]) tuple(zero, zero)
  loop = (f32[], f32[]) while(start), condition=test, body=body
  late = f32[] get-tuple-element(loop), index=1
  ROOT choice = f32[] conditional(flag, late, late), true_computation=yes, false_computation=no
}
--- file whole.hlo
HloModule whole, num_partitions=2
ENTRY main {
  p = f32[4] parameter(0), sharding={replicated}
  ROOT n = f32[4] negate(p), sharding={devices=[2]<=[2]}
}
--- transcript
hlosh> :load spread.hlo
hlosh> :replication
hlosh> :why replication %late
hlosh> :collectives
hlosh> :assume %flag {{0,1},{2,3}}
hlosh> :assume %noise replicated
hlosh> :why replication %choice
hlosh> :collectives --summary
hlosh> :run all-reduce-simplifier
hlosh> :assume %flag {{0,1},{1,2}}
hlosh> :assume --clear
hlosh> :step replication 10
hlosh> :abort
hlosh> :load whole.hlo
hlosh> :replication %n
$ sed 's/{{0,1},{2,3}}/{{0,1},{1,3}}/' spread.hlo > overlap.hlo
$ hlosh overlap.hlo -c :replication
