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
  n = f32[4] negate(p), sharding={devices=[2]<=[2]}
  ROOT a = f32[4] abs(n)
}
--- transcript
hlosh> :load spread.hlo
spread: 6 computations, 18 instructions
hlosh> :replication
across 4 replicas (from the header)
20 values
   4   20%  replicated
  16   80%  unique
where devices begin to differ (:why replication %x follows one value)
  13   65%  side-effect: %noise
   2   10%  condition: %choice
   1    5%  parameter: %flag
hlosh> :why replication %late
across 4 replicas (from the header)
%late is unique; the difference begins at %noise
  %late is %loop{1}
    %loop{1} takes %next{1} after iteration 2
    %next{1} is %a
    %a is %state{0}
    %state{0} is %loop{0}, going into iteration 2
    %loop{0} takes %next{0} after iteration 1
    %next{0} is %noise
    %noise has a side effect (rng)
hlosh> :collectives
across 4 replicas (from the header)
collective  kind        groups         mode             bytes    runs  before  after   source
%total      all-reduce  {{0,1},{2,3}}  cross_replica  4 bytes  0 to 1  unique  unique

may hang   %total: devices of one group may take different branches of %choice

kind        count    runs         bytes
all-reduce      1  0 to 1  0 to 4 bytes

groups         count    runs         bytes
2 groups of 2      1  0 to 1  0 to 4 bytes
hlosh> :assume %flag {{0,1},{2,3}}
assuming %flag is the same within {{0,1},{2,3}} across replicas
hlosh> :assume %noise replicated
assuming %flag is the same within {{0,1},{2,3}} across replicas
assuming %noise is replicated across replicas
hlosh> :why replication %choice
across 4 replicas (from the header)
%choice is partial [2,2]<=[4] (assumed); the difference begins at %flag
  %choice may take different branches, as %flag decides
    %flag is assumed to be so; see :assume
its groups agree, since it comes from
  %flag is assumed to be so; see :assume
  2 constants
  %noise is assumed to be so; see :assume
hlosh> :collectives --summary
across 4 replicas (from the header)

redundant  %total: %v is already the same within {{0,1},{2,3}} (assumed)

kind        count    runs         bytes
all-reduce      1  0 to 1  0 to 4 bytes

groups         count    runs         bytes
2 groups of 2      1  0 to 1  0 to 4 bytes
hlosh> :run all-reduce-simplifier
all-reduce-simplifier: nothing changed (revision 2)
hlosh> :assume %flag {{0,1},{1,2}}
error: the groups overlap in replica 1; list it once
hlosh> :assume --clear
cleared 2 assumptions
hlosh> :step replication 10
 1  parameter  %flag: becomes unique: it is an entry parameter without parameter_replication
 2  side-effect  %noise in %body: becomes unique: it has a side effect (rng)
 3  forward  %next in %body: %next{0} becomes unique: it is %noise (from step 2)
 4  loop  %loop: %loop{0} becomes unique: it takes %next{0} after iteration 1 (from step 3)
 5  loop  %now in %test: %now{0} becomes unique: it is %loop{0}, going into iteration 2 (from step 4)
 6  loop  %state in %body: %state{0} becomes unique: it is %loop{0}, going into iteration 2 (from step 4)
 7  forward  %a in %body: becomes unique: it is %state{0} (from step 6)
 8  forward  %next in %body: %next{1} becomes unique: it is %a (from step 7)
 9  loop  %loop: %loop{1} becomes unique: it takes %next{1} after iteration 2 (from step 8)
10  loop  %now in %test: %now{1} becomes unique: it is %loop{1}, going into iteration 3 (from step 9)
replication: at step 10 of 16
hlosh> :abort
aborted; now at revision 2
hlosh> :load whole.hlo
whole: 1 computation, 3 instructions
hlosh> :replication %n
not partitioned yet (see %n): values are whole arrays, and their shardings say what each device will hold
across 2 partitions (from the header)
%n  replicated
sharding  {devices=[2]<=[2]}
$ sed 's/{{0,1},{2,3}}/{{0,1},{1,3}}/' spread.hlo > overlap.hlo
$ hlosh overlap.hlo -c :replication
error: overlap.hlo:19:3: %total has replica 1 twice in its groups, so they overlap; list it once
[exit 1]
