# Moving along a pass and a pipeline, and the mistakes that one can make.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :step
error: no pass is under way; start one, as in :step dce
hlosh> :continue
error: no pass is under way; start one, as in :step dce
hlosh> :back
error: revision 1 (input) was not made by one of hlosh's passes, so it has no steps; :passes lists them
hlosh> :abort
error: no pass is under way; :undo takes back one that has finished
hlosh> :run dce,cze
error: no pass named 'cze'; did you mean 'cse'?
hlosh> :run ,
error: no pass is named; :passes lists them
hlosh> :step dce 0
error: the number of steps must be a whole number from 1 up, not '0'
hlosh> :step dce,cse
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
dce: at step 1 of 3
hlosh> :step dce
2  unused  %size: nothing reads it, and it has no side effect
   - %size = f32[16,32]{1,0} abs(%error)
dce: at step 2 of 3
hlosh> :back 9
took back steps 1 to 2
dce: at step 0 of 3
hlosh> :back
error: no step of dce is left to take back; :undo leaves the pass
hlosh> :step 99
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
2  unused  %size: nothing reads it, and it has no side effect
   - %size = f32[16,32]{1,0} abs(%error)
3  uncalled  %largest: nothing calls this computation
   - %c = f32[] parameter(0)
   - %d = f32[] parameter(1)
   - ROOT %c_or_d = f32[] maximum(%c, %d)
dce: 5 instructions removed, 44 left (revision 2)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
cse comes next
hlosh> :continue
cse: 1 instruction removed, 43 left (revision 3)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
hlosh> :step tuple_simplifier
1  element-of-tuple  %batch: element 2 of %first_state is %inputs
   - %batch = f32[16,64]{1,0} get-tuple-element(%first_state), index=2
   - %output = f32[16,32]{1,0} dot(%batch, %trained), lhs_contracting_dims={1}, rhs_contracting_dims={0}
   + %output = f32[16,32]{1,0} dot(%inputs, %trained), lhs_contracting_dims={1}, rhs_contracting_dims={0}
tuple-simplifier: 1 instruction removed, 42 left (revision 4)
hlosh> :back
took back 1  element-of-tuple  %batch: element 2 of %first_state is %inputs
tuple-simplifier: at step 0 of 1
hlosh> :abort
aborted; now at revision 3
hlosh> :run dce
dce: nothing changed (revision 5)
hlosh> :passes dce
dce  Remove instructions that nothing reads, and computations that nothing calls
$ hlosh --json examples/train_step.hlo -c ':step dce' -c :continue
{"command":"step","ok":true,"runs":[],"steps":[{"rule":"unused","computation":"main","instruction":"worst","reason":"nothing reads it, and it has no side effect","step":1,"cause":null,"changes":[{"computation":"main","instruction":"worst","opcode":"reduce","change":"removed","before":"%worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest, metadata={op_name=\"train_step/reduce_max\" source_file=\"train.py\" source_line=23}","after":null}]}],"pass":"dce","cursor":1,"total":3,"ms":0,"work_ms":0}
{"command":"continue","ok":true,"runs":[{"pass":"dce","revision":2,"summary":"5 instructions removed, 44 left","changed":true,"steps":3,"added":0,"removed":5,"instructions":44,"cost":{"before":{"flops":1174544,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":1024237,"bytes_sent":110598},"after":{"flops":1173521,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":1018085,"bytes_sent":110598}}}],"steps":[],"pass":"dce","cursor":3,"total":3,"ms":0,"work_ms":0}
