# The members of a combined collective have one name and one size, and are told apart by the lines of their operands.
--- file d/module_0001.m.0000.spmd.after_pipeline-start.before_spmd-partitioning.txt
HloModule m, num_partitions=2
add {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT s = f32[] add(a, b)
}
ENTRY main {
  x = f32[8] parameter(0), sharding={devices=[2]<=[2]}
  zero = f32[] constant(0), sharding={replicated}
  s1 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, sharding={replicated}, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=1}
  s2 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, sharding={replicated}, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=2}
  s3 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, sharding={replicated}, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=3}
  ROOT out = (f32[], f32[], f32[]) tuple(s1, s2, s3), sharding={replicated}
}
--- file d/module_0001.m.0001.spmd.after_spmd-partitioning.before_all-reduce-combiner.txt
HloModule m, num_partitions=2
add {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT s = f32[] add(a, b)
}
ENTRY main_spmd {
  x = f32[4] parameter(0), sharding={devices=[2]<=[2]}
  zero = f32[] constant(0)
  s1 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=1}
  s2 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=2}
  s3 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=3}
  r1 = f32[] all-reduce(s1), channel_id=1, replica_groups={{0,1}}, use_global_device_ids=true, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=1}
  r2 = f32[] all-reduce(s2), channel_id=2, replica_groups={{0,1}}, use_global_device_ids=true, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=2}
  r3 = f32[] all-reduce(s3), channel_id=3, replica_groups={{0,1}}, use_global_device_ids=true, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=3}
  ROOT out = (f32[], f32[], f32[]) tuple(r1, r2, r3)
}
--- file d/module_0001.m.0002.spmd.after_all-reduce-combiner.before_pipeline-end.txt
HloModule m, num_partitions=2
add {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT s = f32[] add(a, b)
}
ENTRY main_spmd {
  x = f32[4] parameter(0), sharding={devices=[2]<=[2]}
  zero = f32[] constant(0)
  s1 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=1}
  s2 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=2}
  s3 = f32[] reduce(x, zero), dimensions={0}, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=3}
  ROOT all = (f32[], f32[], f32[]) all-reduce(s1, s3, s2), channel_id=1, replica_groups={{0,1}}, use_global_device_ids=true, to_apply=add, metadata={op_name="f/reduce_sum" source_file="m.py" source_line=1}
}
--- transcript
$ hlosh d -c ':why collective %all' | grep -o 'the reduce at m.py:.'
the reduce at m.py:1
the reduce at m.py:3
the reduce at m.py:2
