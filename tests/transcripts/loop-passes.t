# The passes that tidy a loop, one after another.
--- transcript
hlosh> :load examples/counting_loop.hlo
counting_loop: 4 computations, 24 instructions
hlosh> :run call-inliner,constant_folding,while-loop-invariant-code-motion
call-inliner: 1 instruction added, 3 removed (revision 2)
constant_folding: 1 instruction added, 2 removed (revision 3)
cost, as far as known: flops 27+? -> 261, bytes accessed 321 bytes+? -> 3.0 KiB
while-loop-invariant-code-motion: 2 instructions added, 1 removed (revision 4)
cost: flops -72 (-27.6%), bytes accessed -864 bytes (-27.9%)
hlosh> :step simplify-while-loops
1  unused-element  %loop: nothing in the loop needs elements 2 and 3, and nothing after it
   - %loop = (s32[], f32[8]{0}, f32[8]{0}, f32[8]{0}, f32[8]{0}) while(%first), condition=%condition, body=%body
   + %loop = (s32[], f32[8]{0}, f32[8]{0}) while(%first), condition=%condition, body=%body
   - %first = (s32[], f32[8]{0}, f32[8]{0}, f32[8]{0}, f32[8]{0}) tuple(%zero, %x, %y, %x, %squared.2)
   + %first = (s32[], f32[8]{0}, f32[8]{0}) tuple(%zero, %x, %squared.2)
   - ROOT %next = (s32[], f32[8]{0}, f32[8]{0}, f32[8]{0}, f32[8]{0}) tuple(%next_i, %next_total, %rate, %next_largest, %get-tuple-element)
   + ROOT %next = (s32[], f32[8]{0}, f32[8]{0}) tuple(%next_i, %next_total, %get-tuple-element)
   - %get-tuple-element = f32[8]{0} get-tuple-element(%state), index=4
   + %get-tuple-element = f32[8]{0} get-tuple-element(%state), index=2
   - %next_largest = f32[8]{0} maximum(%largest, %next_total)
   - %largest = f32[8]{0} get-tuple-element(%state), index=3
   - %rate = f32[8]{0} get-tuple-element(%state), index=2
   - %state = (s32[], f32[8]{0}, f32[8]{0}, f32[8]{0}, f32[8]{0}) parameter(0)
   + %state = (s32[], f32[8]{0}, f32[8]{0}) parameter(0)
   ... and 1 more change; :diff lists them
simplify-while-loops: 3 instructions removed, 19 left (revision 5)
cost: flops -80 (-42.3%), bytes accessed -960 bytes (-43.0%)
hlosh> :why not simplify-while-loops
simplify-while-loops would change nothing; it passes over:
  runs-once  %loop: it runs 10 times
  unused-element  %loop: element 0 is not read after the loop, but the condition reads it
  unused-element  %loop: element 2 is not read after the loop, but element 1 depends on it
hlosh> :check 1
same: revision 1 (input) and revision 5 (simplify-while-loops) agree exactly on 13 sets of random arguments
