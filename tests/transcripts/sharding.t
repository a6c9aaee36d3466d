# Shardings in the user's notation, the causes of collectives, and checks across the partitioner.
--- file manual.hlo
HloModule manual, num_partitions=4, frontend_attributes={xla.sdy.meshes={mesh = #sdy.mesh<["a"=2, "b"=2]>}}
local {
  piece = s32[1,2] parameter(0)
  ROOT twice = s32[1,2] add(piece, piece)
}
ENTRY main {
  x = s32[2,4] parameter(0), sharding={devices=[2,2]<=[4]}
  in = s32[1,2] custom-call(x), custom_call_target="xla.sdy.GlobalToLocalShape", frontend_attributes={xla.sdy.in_shardings="#sdy.sharding_per_value<[<@mesh, [{\"a\"}, {\"b\"}]>]>",xla.sdy.manual_axes="#sdy<manual_axes{\"a\", \"b\"}>"}
  made = s32[1,2] call(in), to_apply=local
  ROOT out = s32[2,2] custom-call(made), custom_call_target="xla.sdy.LocalToGlobalShape", sharding={devices=[2,1,2]<=[4] last_tile_dim_replicate}, frontend_attributes={xla.sdy.out_shardings="#sdy.sharding_per_value<[<@mesh, [{\"a\"}, {}]>]>",xla.sdy.manual_axes="#sdy<manual_axes{\"a\", \"b\"}>"}, metadata={source_file="m.py" source_line=7}
}
--- file manual-cut.hlo
HloModule manual, num_partitions=4
ENTRY main_spmd {
  x = s32[1,2] parameter(0), sharding={devices=[2,2]<=[4]}
  ROOT twice = s32[1,2] add(x, x)
}
--- file whole.hlo
HloModule sum, num_partitions=4
add { a = s32[] parameter(0) b = s32[] parameter(1) ROOT c = s32[] add(a, b) }
ENTRY main {
  x = s32[3,7] parameter(0), sharding={devices=[2,2]<=[4]}
  zero = s32[] constant(0)
  ROOT sums = s32[3] reduce(x, zero), dimensions={1}, to_apply=add, sharding={devices=[2,2]<=[4] last_tile_dim_replicate}
}
--- file cut.hlo
HloModule sum, num_partitions=4
add { a = s32[] parameter(0) b = s32[] parameter(1) ROOT c = s32[] add(a, b) }
ENTRY main_spmd {
  x = s32[2,4] parameter(0), sharding={devices=[2,2]<=[4]}
  zero = s32[] constant(0)
  part = s32[2] reduce(x, zero), dimensions={1}, to_apply=add
  ROOT sums = s32[2] all-reduce(part), channel_id=1, replica_groups={{0,1},{2,3}}, use_global_device_ids=true, to_apply=add, metadata={op_name="jit(f)/reduce_sum"}
}
--- file args.txt
argument s32[2,4] {{1,2,3,4},{5,6,7,8}}
--- transcript
hlosh> :load examples/split/dump
jit_layer: 4 revisions from 4 snapshots, for the CPU
hlosh> :sharding
8 partitions, as data=2,model=4
value     sharding          whole shape  on a device  copies
x         P('data', None)   f32[256,64]       32 KiB       4
up        P(None, 'model')  f32[64,128]        8 KiB       2
down      P('model', None)  f32[128,64]        8 KiB       2
output 0  P(None, None)     f32[256,64]       64 KiB       8

the largest values that several devices hold, as of revision 2
value                   sharding          whole shape   on a device  copies  source
%dot_general.1          P(None, None)     f32[256,64]        64 KiB       8  split.py:19
%dot_general.0          P(None, 'model')  f32[256,128]       32 KiB       2  split.py:19
%max.5                  P(None, 'model')  f32[256,128]       32 KiB       2  split.py:19
%tanh.0                 P(None, 'model')  f32[256,64]        16 KiB       2  split.py:16
%sharding_constraint.0  P(None, 'model')  f32[256,64]        16 KiB       2  split.py:18
hlosh> :collectives --by axis
across 8 partitions (from the header)
  bytes  collectives  runs  axis
128 KiB            2     2  'model'
 64 KiB            1     1  'data'

none is known to be redundant, and none runs under a condition that may differ
hlosh> :why collective %all-reduce
%all-reduce reduces f32[256,64] over 'model': 64 KiB from each device, once
reduction: the dot at split.py:19 reduces dimension 1 of f32[256,128] of split.py:19, which is split over 'model'
  'model' in P(None, 'model') comes from the argument `up`
  the lack of 'data' in P(None, 'model') comes from the argument `up`, or from with_sharding_constraint at split.py:18
to be rid of it
  split another dimension over 'model', or split the result over it too, so that a reduce-scatter can do [untried]
the sources are inferred, since no snapshot records which one propagation followed
hlosh> :why sharding %all-reduce
%all-reduce is P(None, None); by inference,
  the lack of 'data' in it comes from the argument `down`
  the lack of 'model' in it leads to no argument, constraint or fixed output
hlosh> :why collective x
error: %param is no collective; :collectives lists them
hlosh> :replication x
across 8 partitions (from the header)
%param  partial along 'model' = {{0,1,2,3},{4,5,6,7}}
hlosh> :set notation xla
hlosh> :replication x
across 8 partitions (from the header)
%param  partial [2,4]<=[8] = {{0,1,2,3},{4,5,6,7}}
hlosh> :why collective %all-gather
%all-gather gathers f32[128,64] within 4 groups of 2: 32 KiB from each device, once
constraint: it turns the argument `x` from {devices=[2,1,4]<=[8] last_tile_dim_replicate} into {devices=[1,4,2]<=[2,4]T(1,0) last_tile_dim_replicate}, for the constraint at split.py:18
  {devices=[2,1,4]<=[8] last_tile_dim_replicate} comes from the argument `x`
  the split of dimension 1 in {devices=[1,4,2]<=[2,4]T(1,0) last_tile_dim_replicate} comes from with_sharding_constraint at split.py:18
  the replication in {devices=[1,4,2]<=[2,4]T(1,0) last_tile_dim_replicate} comes from with_sharding_constraint at split.py:18
  XLA found no direct way: it replicates the array, then slices it (involuntary full rematerialization)
to be rid of it
  drop the constraint at split.py:18, or make it agree with {devices=[2,1,4]<=[8] last_tile_dim_replicate}; the next user may need the same change [untried]
the sources are inferred, since no snapshot records which one propagation followed
hlosh> :set notation jax
hlosh> :load whole.hlo --as whole
whole: 2 computations, 6 instructions
hlosh> :sharding %x
%x is {devices=[2,2]<=[4]}
  whole        s32[3,7], 84 bytes
  on a device  s32[2,4], 32 bytes
  padding      44 bytes in all
  replicated   not at all
dimension 0 \ 1  0:4  4:7
0:2              0    1
2:3              2    3
nothing names the axes of the mesh; give them as in :set mesh data=2,model=4
hlosh> :sharding %zero
error: only a snapshot between propagation and partitioning has the sharding of %zero; dump with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=spmd'
hlosh> :load cut.hlo --as cut
cut: 2 computations, 7 instructions
hlosh> :why collective %sums
%sums reduces s32[2] within 2 groups of 2: 8 bytes from each device, once
reduction: probably its line sums over a split dimension (%sums)
this goes by its kind and its name; for the shardings and their sources, dump with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=spmd'
nothing names the axes of the mesh; give them as in :set mesh data=2,model=4
hlosh> :set mesh rows=2,columns=2
hlosh> :collectives --by axis
across 4 partitions (from the header)
  bytes  collectives  runs  axis
8 bytes            1     1  'columns'

none is known to be redundant, and none runs under a condition that may differ
hlosh> :check whole cut
same: whole@1 (input) and revision 1 (input) agree exactly on 13 sets of random arguments
hlosh> :check cut whole
error: not checked: only the first is partitioned; name the one with whole arrays first
hlosh> :edit %sums = s32[2] all-reduce(%part), channel_id=1, replica_groups={{0,2},{1,3}}, use_global_device_ids=true, to_apply=%add
edited (revision 2)
hlosh> :check whole cut
error: different: result[0] is 55, where it was 64 on partition 0
  on random arguments fitted to their uses
hlosh> :set mesh rows=8
hlosh> :sharding %x
%x is {devices=[2,2]<=[4]}
  whole        s32[4,8], 128 bytes
  on a device  s32[2,4], 32 bytes
  replicated   not at all
dimension 0 \ 1  0:4  4:8
0:2              0    1
2:4              2    3
the mesh that was set has 8 devices, and this module 4 partitions, so it is not used
hlosh> :set mesh rows
error: 'rows' is no mesh; give each axis once, the slowest first, as in data=2,model=4, with at most 1048576 devices
hlosh> :load manual.hlo --as manual
manual: 2 computations, 6 instructions
hlosh> :eval --args args.txt
on all 4 partitions
  %out = s32[2,2] {{2, 4}, {10, 12}}
    min 2  max 12  mean 7  0 NaN  0 infinite
at %out the partitions differ along 'b', though out_specs says that they agree; the first one's values are taken
hlosh> :load manual-cut.hlo --as manual-cut
manual-cut: 1 computation, 2 instructions
hlosh> :check manual manual-cut
the partitions disagree at the end of the shard_map at m.py:7
error: different: result 0 of the shard_map differs along 'b', though its out_specs say that it is the same there; is a psum missing?
  on random arguments fitted to their uses
$ hlosh --json examples/split/dump -c ':why collective %all-gather' -c ':sharding x' -c ':why sharding x' 2>/dev/null
{"command":"why","ok":true,"computation":"main.1_spmd","instruction":"all-gather","opcode":"all-gather","reasons":[{"cause":"constraint","axes":["data"],"involuntary":true,"from":"P('data', None)","to":"P(None, 'model')","owner":{"computation":"main.1","instruction":"tanh.0","opcode":"tanh"},"guessed":false,"source":"split.py:18","source_inferred":false,"facts":[{"computation":"main.1","instruction":"x.0","opcode":"parameter","rule":"source","text":"P('data', None) comes from the argument `x`","dimension":0,"sources":[{"computation":"main.1","instruction":"x.0","opcode":"parameter","kind":"argument","argument":"x","source":null,"distance":0}],"source":null,"source_inferred":false},{"computation":"main.1","instruction":"sharding_constraint.0","opcode":"copy","rule":"source","text":"'model' in P(None, 'model') comes from with_sharding_constraint at split.py:18","dimension":1,"sources":[{"computation":"main.1","instruction":"sharding_constraint.0","opcode":"copy","kind":"constraint","argument":null,"source":"split.py:18","distance":1}],"source":"split.py:18","source_inferred":false},{"computation":"main.1","instruction":"sharding_constraint.0","opcode":"copy","rule":"source","text":"the lack of 'data' in P(None, 'model') comes from with_sharding_constraint at split.py:18","dimension":null,"sources":[{"computation":"main.1","instruction":"sharding_constraint.0","opcode":"copy","kind":"constraint","argument":null,"source":"split.py:18","distance":1}],"source":"split.py:18","source_inferred":false},{"computation":"main.1","instruction":"tanh.0","opcode":"tanh","rule":"involuntary","text":"XLA found no direct way: it replicates the array, then slices it (involuntary full rematerialization)","source":"split.py:16","source_inferred":false}],"remedies":["drop the constraint at split.py:18, or make it agree with P('data', None); the next user may need the same change [untried]"],"actions":[{"advice":"drop the constraint at split.py:18, or make it agree with P('data', None); the next user may need the same change","tried":false,"commands":[]}],"bytes":32768}],"runs":1,"mesh":"data=2,model=4","ms":0,"work_ms":0}
{"command":"sharding","ok":true,"leaves":[{"computation":"main.1_spmd","instruction":"param","opcode":"parameter","index":[],"spec":"P('data', None)","sharding":"{devices=[2,1,4]<=[8] last_tile_dim_replicate}","whole_shape":"f32[256,64]","shard_shape":"f32[128,64]","copies":4,"padding_bytes":0,"inferred":false}],"mesh":"data=2,model=4","ms":0,"work_ms":0}
{"command":"why","ok":true,"leaves":[{"spec":"P('data', None)","then":{"computation":"main.1","instruction":"x.0","opcode":"parameter"},"inferred":true,"facts":[{"computation":"main.1","instruction":"x.0","opcode":"parameter","rule":"source","text":"'data' in it comes from the argument `x`","dimension":0,"sources":[{"computation":"main.1","instruction":"x.0","opcode":"parameter","kind":"argument","argument":"x","source":null,"distance":0}],"source":null,"source_inferred":false},{"computation":"main.1","instruction":"x.0","opcode":"parameter","rule":"source","text":"the lack of 'model' in it comes from the argument `x`","dimension":null,"sources":[{"computation":"main.1","instruction":"x.0","opcode":"parameter","kind":"argument","argument":"x","source":null,"distance":0}],"source":null,"source_inferred":false}]}],"mesh":"data=2,model=4","ms":0,"work_ms":0}
