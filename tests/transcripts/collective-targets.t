# What a collective turns a value into agrees with the collective, where the operation's own rule would say otherwise.
--- file d/module_0001.m.0000.spmd.after_pipeline-start.before_spmd-partitioning.txt
HloModule m, num_partitions=2
add {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT s = f32[] add(a, b)
}
less {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT l = pred[] compare(a, b), direction=LT
}
ENTRY main {
  x = f32[8,4] parameter(0), sharding={devices=[2,1]<=[2]}, metadata={op_name="x"}
  zero = f32[] constant(0), sharding={replicated}
  sums = f32[8,4] reduce-window(x, zero), window={size=8x1 pad=7_0x0_0}, to_apply=add, sharding={devices=[2,1]<=[2]}, metadata={op_name="f/cumsum"}
  sorted = f32[8,4] sort(x), dimensions={0}, to_apply=less, sharding={devices=[2,1]<=[2]}, metadata={op_name="f/sort"}
  ROOT out = (f32[8,4], f32[8,4]) tuple(sums, sorted), sharding={{devices=[2,1]<=[2]}, {devices=[2,1]<=[2]}}
}
--- file d/module_0001.m.0001.spmd.after_spmd-partitioning.before_pipeline-end.txt
HloModule m, num_partitions=2
less {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT l = pred[] compare(a, b), direction=LT
}
ENTRY main_spmd {
  x = f32[4,4] parameter(0), sharding={devices=[2,1]<=[2]}, metadata={op_name="x"}
  whole = f32[8,4] all-gather(x), channel_id=1, replica_groups={{0,1}}, dimensions={0}, use_global_device_ids=true, metadata={op_name="f/cumsum"}
  sums = f32[4,4] slice(whole), slice={[0:4], [0:4]}, metadata={op_name="f/cumsum"}
  there = f32[4,4] all-to-all(x), channel_id=2, replica_groups={{0,1}}, dimensions={1}, metadata={op_name="f/sort"}
  columns = f32[8,2] reshape(there), metadata={op_name="f/sort"}
  sorted = f32[8,2] sort(columns), dimensions={0}, to_apply=less, metadata={op_name="f/sort"}
  back = f32[8,2] all-to-all(sorted), channel_id=3, replica_groups={{0,1}}, dimensions={0}, metadata={op_name="f/sort"}
  rows = f32[4,4] reshape(back), metadata={op_name="f/sort"}
  ROOT out = (f32[4,4], f32[4,4]) tuple(sums, rows)
}
--- transcript
$ hlosh d -c ':set mesh data=2' -c ':why collective %whole' -c ':why collective %there' -c ':why collective %back' | grep '^operand'
operand: it turns the argument `x` from P('data', None) into P(None, None), as the reduce-window at %sums cannot work on that split
operand: it turns the argument `x` from P('data', None) into another split, as the sort at %sorted cannot work on that split
operand: it puts together the result of the sort at %sorted, which cannot work on the argument `x` as it is split, in P('data', None)
