# Each example is moved, or left with a reason, and computes what it did.
--- transcript
hlosh> :set check on
hlosh> :load examples/joined_state.hlo
basic: 3 computations, 22 instructions
hlosh> :step while-loop-concat-code-motion 4
1  candidate  %ab in %body: it joins 2 pieces on each iteration of %loop
2  group  %a in %body: %a and %b (loop state) join along dimension 0 (from step 1)
3  group  %a1 in %body: %a1 and %b1 (add) join along dimension 0 (from step 2)
4  group  %fa in %body: %fa and %fb (slice) join along dimension 0 (from step 3)
while-loop-concat-code-motion: at step 4 of 10
hlosh> :continue
while-loop-concat-code-motion: each iteration of %loop runs 4 instructions fewer and writes 192 bytes less (revision 2)
same: revision 1 (input) and revision 2 (while-loop-concat-code-motion) agree exactly on 13 sets of random arguments
cost: bytes accessed -768 bytes (-28.8%)
hlosh> :list body
%body (state: (s32[], f32[8,3])) -> (s32[], f32[8,3]) {
  %state = (s32[], f32[8,3]) parameter(0)
  %i = s32[] get-tuple-element(%state), index=0
  %one = s32[] constant(1)
  %next = s32[] add(%i, %one)
  %get-tuple-element.3 = f32[8,3] get-tuple-element(%state), index=1
  %f = f32[8,3] reverse(%get-tuple-element.3), dimensions={0}
  %a1.1 = f32[8,3] add(%get-tuple-element.3, %f)
  ROOT %out = (s32[], f32[8,3]) tuple(%next, %a1.1)
}
hlosh> :load tests/data/concat/norm.hlo
norm: 4 computations, 34 instructions
hlosh> :run while-loop-concat-code-motion
while-loop-concat-code-motion: each iteration of %loop runs 10 instructions fewer and writes 64 bytes less (revision 2)
same: revision 1 (input) and revision 2 (while-loop-concat-code-motion) agree exactly on 13 sets of random arguments
cost: bytes accessed -524 bytes (-33.1%)
hlosh> :load tests/data/concat/outside_user.hlo
outside_user: 3 computations, 25 instructions
hlosh> :run while-loop-concat-code-motion
while-loop-concat-code-motion: each iteration of %loop runs 3 instructions fewer and writes 144 bytes less (revision 2)
same: revision 1 (input) and revision 2 (while-loop-concat-code-motion) agree exactly on 13 sets of random arguments
cost: bytes accessed -480 bytes (-15.5%)
hlosh> :load tests/data/concat/shared_root_value.hlo
shared_root_value: 3 computations, 23 instructions
hlosh> :run while-loop-concat-code-motion
while-loop-concat-code-motion: each iteration of %loop runs 1 instruction more and writes 0 bytes less (revision 2)
same: revision 1 (input) and revision 2 (while-loop-concat-code-motion) agree exactly on 13 sets of random arguments
cost: bytes accessed +528 bytes (+23.7%)
hlosh> :load tests/data/concat/shared_operand_dim1.hlo
shared_operand_dim1: 3 computations, 23 instructions
hlosh> :run while-loop-concat-code-motion
while-loop-concat-code-motion: each iteration of %loop runs 2 instructions fewer and writes 96 bytes less (revision 2)
same: revision 1 (input) and revision 2 (while-loop-concat-code-motion) agree exactly on 13 sets of random arguments
cost: bytes accessed +240 bytes (+8.5%)
hlosh> :load tests/data/concat/shared_body.hlo
shared_body: 3 computations, 25 instructions
hlosh> :run while-loop-concat-code-motion
while-loop-concat-code-motion: each iteration of %first runs 4 instructions fewer and writes 192 bytes less; each iteration of %second runs 4 instructions fewer and writes 192 bytes less (revision 2)
same: revision 1 (input) and revision 2 (while-loop-concat-code-motion) agree exactly on 13 sets of random arguments
cost: bytes accessed -1.5 KiB (-28.8%)
hlosh> :load tests/data/concat/unequal_pieces.hlo
unequal_pieces: 3 computations, 22 instructions
hlosh> :why not while-loop-concat-code-motion %loop --min-operands 3
while-loop-concat-code-motion passes over %loop:
  loop  %loop: its body has no concatenate of 3 or more operands
hlosh> :run while-loop-concat-code-motion
while-loop-concat-code-motion: each iteration of %loop runs 4 instructions fewer and writes 80 bytes less (revision 2)
same: revision 1 (input) and revision 2 (while-loop-concat-code-motion) agree exactly on 13 sets of random arguments
cost: bytes accessed -320 bytes (-27.8%)
hlosh> :load examples/swapped_state.hlo
swapped: 3 computations, 22 instructions
hlosh> :why not while-loop-concat-code-motion
while-loop-concat-code-motion would change nothing; it passes over:
  stays  %ab in %body: %b and %a would form a group, but %a and %b already do, and an instruction has one place in one group
  loop  %loop: %ab stays in its body: %b and %a would form a group, but %a and %b already do, and an instruction has one place in one group
hlosh> :load tests/data/concat/same_piece_twice.hlo
same_piece_twice: 3 computations, 24 instructions
hlosh> :why not while-loop-concat-code-motion %loop
while-loop-concat-code-motion passes over %loop:
  loop  %loop: %aba stays in its body: %a would stand twice in one group
