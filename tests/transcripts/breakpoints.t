# Breakpoints of each kind, through a pipeline and backwards.
--- transcript
hlosh> :break
no breakpoints
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :break reduce
breakpoint 1: op=reduce
hlosh> :break uncalled
breakpoint 2: rule=uncalled
hlosh> :break %squared
breakpoint 3: %squared
hlosh> :break %later
breakpoint 4: %later
no instruction matches it yet
hlosh> :break colour=red
error: no filter named 'colour'; the filters are op= name= shape= source= scope= phase= argument= in= op_name= target= layout= sharding= replication= bytes=
hlosh> :break unused uncalled
error: a step has one rule; set a breakpoint for each, and write % before a name
hlosh> :break --delete 4
deleted breakpoint 4
hlosh> :break --delete 4
error: there is no breakpoint 4; :break lists them
hlosh> :break
breakpoint 1: op=reduce
breakpoint 2: rule=uncalled
breakpoint 3: %squared
hlosh> :run dce,cse,tuple-simplifier
breakpoint 1 (op=reduce) in dce
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
dce: at step 1 of 3
hlosh> :back --break
error: no earlier step of dce hits a breakpoint; :undo goes to the pass before
hlosh> :continue
breakpoint 2 (rule=uncalled) in dce
3  uncalled  %largest: nothing calls this computation
   - %c = f32[] parameter(0)
   - %d = f32[] parameter(1)
   - ROOT %c_or_d = f32[] maximum(%c, %d)
dce: 5 instructions removed, 44 left (revision 2)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
cse comes next
hlosh> :back --break
breakpoint 1 (op=reduce) in dce
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
dce: at step 1 of 3
hlosh> :break --delete 2
deleted breakpoint 2
hlosh> :continue
dce: 5 instructions removed, 44 left (revision 2)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
breakpoint 3 (%squared) in cse
1  same-value  %error.1: %error already computes the same
   - %error.1 = f32[16,32]{1,0} subtract(%output, %targets)
   - %squared = f32[16,32]{1,0} multiply(%error, %error.1)
   + %squared = f32[16,32]{1,0} multiply(%error, %error)
cse: 1 instruction removed, 43 left (revision 3)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
tuple-simplifier comes next
hlosh> :continue
tuple-simplifier: 1 instruction removed, 42 left (revision 4)
hlosh> :break --delete all
deleted all breakpoints
