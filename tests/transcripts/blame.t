# Lineage through a dump and through hlosh's own passes; :bisect; :diff's options; the filters for dumps.
--- transcript
hlosh> :load examples/dump
jit_edges: 11 revisions from 33 snapshots, for the CPU
hlosh> :blame %convolution
created by convolution-canonicalization (revision 2) as %convolution, in place of %conv_general_dilated.1, from edges.py:8
changed by layout-assignment (revision 9): operand
hlosh> :blame %images.1
in the input (revision 1) as %images.1
hlosh> :blame op=copy
error: :blame takes one instruction; for several, try :blame --all op=copy
hlosh> :blame --all op=sort
no instruction matches
hlosh> :where %copy.5
nothing comes after revision 11 (scheduler); :blame %copy.5 looks back
hlosh> :where %copy
%copy
  fused by fusion (revision 10) into %fused_computation.2 as %copy.5 [inferred]
in revision 11 (scheduler) it is fused_computation.2:%copy.5
hlosh> :where %nothing
error: no instruction named '%nothing'; :find name=GLOB searches the names
hlosh> :bisect --halve :assert count op=fusion == 0
it first fails at revision 10 (fusion): assertion failed: found 3 instructions, expected exactly 0
hlosh> :bisect --from layout-assignment :assert count op=copy == 3
it never fails, and holds at revision 11 (scheduler)
hlosh> :bisect :assert count op=copy > 0
error: the command fails already at revision 1 (input): assertion failed: found 0 instructions, expected more than 0
hlosh> :diff layout-assignment fusion op=copy,convolution
revision 9 (layout-assignment) -> revision 10 (fusion): 0 added, 0 removed, 3 changed (fused 3)
changed in fused_computation
  ~ %copy.3: fused
    - ROOT %copy.2 = f32[4,8,16,16]{3,2,1,0} copy(%transpose.9)
    + ROOT %copy.3 = f32[4,8,16,16]{3,2,1,0} copy(%transpose.11)
changed in fused_computation.1
  ~ %copy.4: fused
    - %copy.1 = f32[3,3,3,8]{3,2,1,0} copy(%transpose.1)
    + ROOT %copy.4 = f32[3,3,3,8]{3,2,1,0} copy(%transpose.12)
changed in fused_computation.2
  ~ %copy.5: fused
    - %copy = f32[4,16,16,3]{3,2,1,0} copy(%transpose)
    + ROOT %copy.5 = f32[4,16,16,3]{3,2,1,0} copy(%transpose.13)
hlosh> :diff fusion @
revision 10 (fusion) -> revision 11 (scheduler): 0 added, 0 removed, 0 changed
the header changed
  - HloModule jit_edges, entry_computation_layout={(f32[4,3,16,16]{3,2,1,0}, f32[8,3,3,3]{3,2,1,0})->f32[4,8,16,16]{3,2,1,0}}, allow_spmd_sharding_propagation_to_parameters={true,true}, allow_spmd_sharding_propagation_to_output={true}
  + HloModule jit_edges, is_scheduled=true, entry_computation_layout={(f32[4,3,16,16]{3,2,1,0}, f32[8,3,3,3]{3,2,1,0})->f32[4,8,16,16]{3,2,1,0}}, allow_spmd_sharding_propagation_to_parameters={true,true}, allow_spmd_sharding_propagation_to_output={true}
hlosh> :diff 1 2 copy
error: :diff compares two revisions, and 'copy' is no filter; try name=copy
hlosh> :find layout!=row-major bytes>1KiB --sort bytes
in %fused_computation
     32 KiB  %transpose.11 = f32[4,8,16,16]{1,3,2,0} transpose(%add.1), dimensions={0,3,1,2}
in %fused_computation.2
     12 KiB  %transpose.13 = f32[4,16,16,3]{2,1,3,0} transpose(%param_0.7), dimensions={0,2,3,1}
2 matches
hlosh> :find op=parameter sharding=none layout={3,2,1,0} bytes<=864
in %fused_computation.1
  %param_0.5 = f32[8,3,3,3]{3,2,1,0} parameter(0)
in %main.1
  %kernel.1 = f32[8,3,3,3]{3,2,1,0} parameter(1)
2 matches
hlosh> :find bytes>many
error: 'many' is no amount; write one like 4096, 2e9, 2G or 1.5GiB
hlosh> :find sharding=split
error: 'split' is no sharding; write none, replicated, tiled, manual, maximal, or text like *devices=[2,4]*
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :find replication=replicated op=all-reduce
in %body
  %grad = f32[64,32]{1,0} all-reduce(%local_grad), replica_groups={{0,1,2,3}}, to_apply=%sum
in %main
  %loss = f32[] all-reduce(%local_loss), replica_groups={{0,1,2,3}}, to_apply=%sum
  %summed = f32[64,32]{1,0} all-reduce(%trained), replica_groups={{0,1,2,3}}, to_apply=%sum
3 matches
hlosh> :diff 1 replication=unique
error: this command cannot filter by replication; :find can
hlosh> :run cse
cse: 1 instruction removed, 48 left (revision 2)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
hlosh> :diff --text name=squared
--- revision 1 (input)
+++ revision 2 (cse)
@@ -50,8 +50,7 @@
   %batch = f32[16,64]{1,0} get-tuple-element(%first_state), index=2
   %output = f32[16,32]{1,0} dot(%batch, %trained), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="train_step/dot_general" source_file="train.py" source_line=20}
   %error = f32[16,32]{1,0} subtract(%output, %targets), metadata={op_name="train_step/sub" source_file="train.py" source_line=21}
-  %error.1 = f32[16,32]{1,0} subtract(%output, %targets), metadata={op_name="train_step/sub" source_file="train.py" source_line=21}
-  %squared = f32[16,32]{1,0} multiply(%error, %error.1), metadata={op_name="train_step/mul" source_file="train.py" source_line=21}
+  %squared = f32[16,32]{1,0} multiply(%error, %error), metadata={op_name="train_step/mul" source_file="train.py" source_line=21}
   %zero = f32[] constant(0)
   %local_loss = f32[] reduce(%squared, %zero), dimensions={0,1}, to_apply=%sum, metadata={op_name="train_step/reduce_sum" source_file="train.py" source_line=21}
   %loss = f32[] all-reduce(%local_loss), replica_groups={{0,1,2,3}}, to_apply=%sum, metadata={op_name="train_step/psum" source_file="train.py" source_line=22}
hlosh> :step dce
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
dce: at step 1 of 3
hlosh> :where %worst
%worst
  removed by dce (revision 3)
in step 1 of revision 3 (dce) it is gone, with nothing known to stand for it
hlosh> :where %size
nothing comes after step 1 of revision 3 (dce); :blame %size looks back
hlosh> :run tuple-simplifier
tuple-simplifier: 1 instruction removed, 46 left (revision 4)
hlosh> :blame %squared
in the input (revision 1) as %squared, from train.py:21
changed by cse (revision 2): operand
hlosh> :goto 1
now at revision 1 (input)
hlosh> :where %error.1
%error.1
  removed by cse (revision 2); %error takes its place
in revision 4 (tuple-simplifier) it is main:%error
hlosh> :where %size
in revision 4 (tuple-simplifier) it is main:%size
hlosh> :bisect --from 3 :verify
error: 3 does not lead to the current revision; :log lists those that do
$ hlosh --json examples/dump -c ':blame %copy.5' -c ':where %copy' -c ':blame --all name=copy.5' -c ':bisect :assert count op=copy == 0'
{"command":"blame","ok":true,"computation":"fused_computation.2","instruction":"copy.5","created_by":"layout-assignment","source":null,"lineage":[{"revision":9,"pass":"layout-assignment","computation":"main.1","instruction":"copy","change":"created","how":[],"certain":true,"from":null},{"revision":10,"pass":"fusion","computation":"fused_computation.2","instruction":"copy.5","change":"fused","how":[],"certain":false,"from":{"computation":"main.1","instruction":"copy"}}],"nearest":{"relation":"feeds","instruction":"convolution","source":"edges.py:8"},"ms":0,"work_ms":0}
{"command":"where","ok":true,"revision":11,"lineage":[{"revision":10,"pass":"fusion","computation":"fused_computation.2","instruction":"copy.5","change":"fused","how":[],"certain":false,"from":{"computation":"main.1","instruction":"copy"}}],"instructions":[{"computation":"fused_computation.2","instruction":"copy.5"}],"ms":0,"work_ms":0}
{"command":"blame","ok":true,"instructions":[{"computation":"fused_computation.2","instruction":"copy.5","opcode":"copy","created_by":"layout-assignment","certain":false}],"passes":[{"pass":"layout-assignment","count":1,"inferred":1}],"ms":0,"work_ms":0}
{"command":"bisect","ok":true,"revision":9,"pass":"layout-assignment","earliest":9,"failure":"assertion failed: found 3 instructions, expected exactly 0","tried":9,"skipped":[],"ms":0,"work_ms":0}
