# A module with an error is refused by passes until :edit mends it.
--- transcript
$ sed 's/dimensions={1,0}/dimensions={0,1}/' examples/train_step.hlo > broken.hlo
hlosh> :load broken.hlo
train_step: 5 computations, 49 instructions
hlosh> :verify
broken.hlo:23:3: error: result: expected f32[16,64], found f32[64,16]
  %x_t = f32[64,16]{1,0} transpose(%x), dimensions={0,1}
error: the module has 1 error; :edit changes an instruction
hlosh> :run dce
error: broken.hlo:23:3: %x_t: result: expected f32[16,64], found f32[64,16]
cannot run a pass while the module has errors; :verify lists them, and :edit mends them
hlosh> :edit %x_t = transpose(%x), dimensions={1,0}
edited (revision 2)
hlosh> :verify
no errors in 49 instructions
