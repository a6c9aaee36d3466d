# A partitioned module takes the whole arrays that Python has, and each partition gets its tile.
--- file whole.hlo
HloModule whole
ENTRY main {
  n = f32[8] iota(), iota_dimension=0
  ROOT all = f32[2,4] reshape(n)
}
--- file tiles.hlo
HloModule tiles, num_partitions=4
ENTRY main_spmd {
  x = f32[2,2] parameter(0), sharding={devices=[1,2,2]<=[2,2]T(1,0) last_tile_dim_replicate}
  y = f32[1,2] parameter(1), sharding={devices=[2,2]3,2,1,0}
  ROOT both = f32[3,2] concatenate(x, y), dimensions={0}
}
--- file long.hlo
HloModule long, num_partitions=16
ENTRY main_spmd {
  x = f32[8192] parameter(0), sharding={devices=[16]<=[16]}
  ROOT last = f32[1] slice(x), slice={[8191:8192]}
}
--- transcript
hlosh> :load whole.hlo
whole: 1 computation, 2 instructions
hlosh> :eval -o all.npy
%all = f32[2,4] {{0, 1, 2, 3}, {4, 5, 6, 7}}
  min 0  max 7  mean 3.5  0 NaN  0 infinite
wrote all.npy
hlosh> :eval %n -o flat.npy
%n = f32[8] {0, 1, 2, 3, 4, 5, 6, 7}
  min 0  max 7  mean 3.5  0 NaN  0 infinite
wrote flat.npy
hlosh> :load tiles.hlo
tiles: 1 computation, 3 instructions
hlosh> :eval --args all.npy,all.npy
on partition 0
  %both = f32[3,2] {{0, 1}, {4, 5}, {6, 7}}
    min 0  max 7  mean 3.83333  0 NaN  0 infinite
on partition 1
  %both = f32[3,2] {{2, 3}, {6, 7}, {4, 5}}
    min 2  max 7  mean 4.5  0 NaN  0 infinite
on partition 2
  %both = f32[3,2] {{0, 1}, {4, 5}, {2, 3}}
    min 0  max 5  mean 2.5  0 NaN  0 infinite
on partition 3
  %both = f32[3,2] {{2, 3}, {6, 7}, {0, 1}}
    min 0  max 7  mean 3.16667  0 NaN  0 infinite
hlosh> :eval --args flat.npy,all.npy
error: flat.npy holds an array of [8], but the parameter is f32[2,2] on each device, and f32[2,4] in all

# The archive holds 131,072 zeros, but for a 1 at the end.
hlosh> :load long.hlo
long: 1 computation, 2 instructions
hlosh> :eval --args tests/data/arguments/long.npz
on partitions 0, 1, 2, 3, 4, 5, 6, 7, ...
  %last = f32[1] {0}
on partition 15
  %last = f32[1] {1}
