# Protos give the module that XLA's text does, and archives load as the folders that they hold.
--- transcript
hlosh> :load tests/data/protos/before.hlo --as text
text: 12 computations, 82 instructions
hlosh> :load tests/data/protos/before.pb --as proto
proto: 12 computations, 82 instructions
hlosh> :diff text proto --by instruction
text@1 (input) -> revision 1 (input)
peak, flops, bytes accessed, bytes sent and copies the same
instructions: 0 added, 0 removed, 0 changed
the header changed
  - HloModule jit_varied, entry_computation_layout={(f32[3,4]{1,0}, f32[2]{0}, pred[3]{0})->(bf16[2,2]{1,0}, f32[2]{0})}, allow_spmd_sharding_propagation_to_parameters={true,true,true}, allow_spmd_sharding_propagation_to_output={true,true}
  + HloModule jit_varied, entry_computation_layout={(f32[3,4]{1,0}, f32[2]{0}, pred[3]{0})->(bf16[2,2]{1,0}, f32[2]{0})}
hlosh> :load tests/data/protos/streamed.pb --as streamed
streamed: 12 computations, 82 instructions
it has the arguments of a run, which :eval and :check use
hlosh> :eval
this runs on the snapshot's arguments; --seed gives random ones
%tuple.3{0} = bf16[2,2] {{1.395e+04, 170}, {170, 14}}
  min 14  max 13952  mean 3576.5  0 NaN  0 infinite
%tuple.3{1} = f32[2] {2, -nan}
  min 2  max 2  mean 2  1 NaN  0 infinite
hlosh> :load tests/data/protos/after.hlo --as after
after: 20 computations, 143 instructions
hlosh> :load tests/data/protos/snapshot.pb --as snapshot
snapshot: 20 computations, 143 instructions
it has the arguments and the result of a run, which :eval and :check use
hlosh> :diff after snapshot --by instruction
after@1 (input) -> revision 1 (input)
peak, flops, bytes accessed, bytes sent, copies and kernels the same
instructions: 0 added, 0 removed, 0 changed
the header changed
  - HloModule jit_varied, is_scheduled=true, entry_computation_layout={(f32[3,4]{1,0}, f32[2]{0}, pred[3]{0})->(bf16[2,2]{1,0}, f32[2]{0})}, allow_spmd_sharding_propagation_to_parameters={true,true,true}, allow_spmd_sharding_propagation_to_output={true,true}
  + HloModule jit_varied, is_scheduled=true, entry_computation_layout={(f32[3,4]{1,0}, f32[2]{0}, pred[3]{0})->(bf16[2,2]{1,0}, f32[2]{0})}
hlosh> :eval
this runs on the snapshot's arguments; --seed gives random ones
%tuple.3{0} = bf16[2,2] {{1.395e+04, 170}, {170, 14}}
  min 14  max 13952  mean 3576.5  0 NaN  0 infinite
%tuple.3{1} = f32[2] {2, -nan}
  min 2  max 2  mean 2  1 NaN  0 infinite
the snapshot recorded the same result
hlosh> :eval --first-nan
this runs on the snapshot's arguments; --seed gives random ones
%sqrt.0 is the first to make a NaN, from varied.py:17
  ROOT %sqrt.0 = f32[2]{0} sqrt(%param_0.18)
  %sqrt.0 = f32[2] {2, -nan}
    min 2  max 2  mean 2  1 NaN  0 infinite
  %param_0.18 = f32[2] {4, -1}
    min -1  max 4  mean 1.5  0 NaN  0 infinite
hlosh> :check text
this runs on the snapshot's arguments; --seed gives random ones
same: text@1 (input) and revision 1 (input) agree exactly on these arguments, and on random ones for what these leave out
$ hlosh --json tests/data/protos/after.pb -c :memory | grep -o '"xla_bytes":[0-9]*'
"xla_bytes":753
$ cp tests/data/protos/before.pb own.pb; hlosh own.pb -c ':save own.pb'
error: own.pb holds more than the text of a module, which would be lost; name another file, or replace it with --force
[exit 1]
$ gzip < own.pb | hlosh - -c :modules
* jit_varied  revision 1 of 1, 82 instructions
$ head -c 900 own.pb > cut.pb; hlosh cut.pb
error: cut.pb: at byte 0, the proto is cut off or damaged; fetch or dump the file again
[exit 1]

# A folder of protos is a dump.
$ mkdir d; cp own.pb d/module_0001.jit_varied.before_optimizations.hlo.pb; cp tests/data/protos/snapshot.pb d/module_0001.jit_varied.snapshot.0.pb
$ hlosh d -c ':eval --first-nan' 2>/dev/null | head -1
%sqrt.1 is the first to make a NaN, from varied.py:17
$ mkdir alone; cp tests/data/protos/streamed.pb alone/module_0008.jit_varied.execution_0000.hlo_unoptimized_snapshot.pb
$ hlosh alone -c ':eval --first-nan' 2>/dev/null | head -1
%sqrt.1 is the first to make a NaN, from varied.py:17

$ tar -C examples -czf sgd.tar.gz sgd; hlosh -c ':load sgd.tar.gz' -c ':compiles' -c ':save sgd.tar.gz'
jit_update: 6 revisions from 7 snapshots, for the CPU
sgd.tar.gz/sgd/dump: 1 compilation of 1 program
compiled  instructions  program
       1            40  jit_update
no program was compiled again and again, or holds an unrolled loop or a large constant
error: sgd.tar.gz holds more than the text of a module, which would be lost; name another file, or replace it with --force
[exit 1]
$ tar -cf - sgd.tar.gz | hlosh -c ':load -'
jit_update: 6 revisions from 7 snapshots, for the CPU
$ tar -C examples/mixer -czf old.tgz old; hlosh -c ':diff old.tgz examples/mixer/new/dump' | head -2
old.tgz (jit_mix) -> examples/mixer/new/dump (jit_mix)
peak 8.0 MiB -> 12.0 MiB (+50%), flops 1.07 G -> 2.15 G (+100%), bytes accessed 18.0 MiB -> 30.0 MiB (+67%), kernels 4 -> 6; bytes sent and copies the same
$ tar -C examples -cf loose.tar tiles.hlo README.md; hlosh -c ':load loose.tar'
jit_spread: 2 computations, 11 instructions, for the TPU
skipped 1 file, first loose.tar/README.md:3:1: expected HloModule, a computation or an instruction, found 'Each'
$ tar -C examples -cf none.tar README.md make-dumps; hlosh none.tar
error: none.tar holds no dump, and none of its 2 files is a module; pack the folder that --xla_dump_to wrote
[exit 1]
$ head -c 3000 sgd.tar.gz > cut.tgz; hlosh cut.tgz
error: cut.tgz: this gzip file is cut off or damaged; fetch it again
[exit 1]
$ head -c -8 sgd.tar.gz > bad.tgz; printf 'AAAAAAAA' >> bad.tgz; hlosh bad.tgz
error: bad.tgz: this gzip file is cut off or damaged; fetch it again
[exit 1]
$ cp sgd.tar.gz 1; for i in 2 3 4; do tar -cf $i $((i - 1)); done; hlosh 4
error: 4/3/2/1: archives are nested more than 3 deep, which is hlosh's limit; unpack the outer ones
[exit 1]
$ truncate -s 2G huge; tar -Scf huge.tar huge; rm huge; hlosh huge.tar
error: huge.tar unpacks to over 1024 MiB, which is hlosh's limit for a file; pack the dump without it
[exit 1]
$ for kind in zip tar.xz tar.zst; do hlosh -c ":load tests/data/archives/embed.$kind" 2>/dev/null; done
jit_embed: 2 revisions from 2 snapshots, for the CPU
jit_embed: 2 revisions from 2 snapshots, for the CPU
jit_embed: 2 revisions from 2 snapshots, for the CPU
$ hlosh -c ':load tests/data/archives/tiles.hlo.xz'
jit_spread: 2 computations, 11 instructions, for the TPU
