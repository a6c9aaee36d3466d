# Why each pass leaves an instruction alone; nothing changes.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :why not dce %error
dce leaves %error: %squared reads it
hlosh> :why not dce %worst
dce would change %worst, in step 1:
  unused  %worst: nothing reads it, and it has no side effect
hlosh> :why not dce %inputs
dce leaves %inputs: %first_state reads it
hlosh> :why not cse %averaged
cse leaves %averaged: no other multiply in %main has the same operands
hlosh> :why not cse %squared
cse would change %squared, in step 1:
  same-value  %error.1: %error already computes the same
cse goes no further with %squared: no other multiply in %main has the same operands
hlosh> :why not tuple-simplifier %trained
tuple-simplifier leaves %trained: %loop is not a tuple instruction
hlosh> :why not call-inliner %loop
call-inliner leaves %loop: none of its rules applies to this while
hlosh> :why not constant_folding %averaged
constant_folding leaves %averaged: its operand %summed is not a constant
hlosh> :why not constant_folding --max-elements x
error: max-elements must be a whole number from 0 to 16777216, not 'x'
hlosh> :why not dce --max-elements 4
error: --max-elements is an option of constant_folding; name that pass, or leave it out
hlosh> :why not while-loop-invariant-code-motion %guess
while-loop-invariant-code-motion leaves %guess: it depends on element 1 of the state, which the body changes
  hoist  %loop: nothing in its body is both the same on every trip and worth moving
hlosh> :why not while-loop-invariant-code-motion %x_t
while-loop-invariant-code-motion leaves %x_t: it is the same on every trip, but too cheap to move without a user that moves
  hoist  %loop: nothing in its body is both the same on every trip and worth moving
hlosh> :why not simplify-while-loops %x
simplify-while-loops leaves %x: none of its rules applies to this get-tuple-element
  runs-once  %loop: it runs 8 times
  unused-element  %loop: element 0 is not read after the loop, but the condition reads it
  unused-element  %loop: element 2 is not read after the loop, but element 1 depends on it
  unused-element  %loop: element 3 is not read after the loop, but element 1 depends on it
hlosh> :why not flatten-call-graph %loop
flatten-call-graph leaves %loop: none of its rules applies to this while
hlosh> :why not all-reduce-simplifier %loss
all-reduce-simplifier passes over %loss:
  replicated-operand  %loss: %local_loss is unique across replicas, so it may differ within {{0,1,2,3}}
hlosh> :why not algsimp %x_t
algsimp would change %x_t, in step 1:
  dot-of-transpose  %local_grad in %body: it can contract dimension 0 of %x, without %x_t
hlosh> :why not layout-assignment %x_t
layout-assignment would change %x_t, in step 178:
  assign  %x_t in %body: it is written as {0,1} (from step 162)
hlosh> :why not while-loop-concat-code-motion
while-loop-concat-code-motion would change nothing; it passes over:
  loop  %loop: its body has no concatenate of 2 or more operands
hlosh> :why not dce %nothing
error: no instruction named '%nothing'; :find name=GLOB searches the names
hlosh> :log
  rev  pass   instructions  copies  collectives
*   1  input            49       0            3
$ hlosh --json examples/train_step.hlo -c ':why not dce %error'
{"command":"why","ok":true,"pass":"dce","changes":false,"reason":"%squared reads it","declined":[],"ms":0,"work_ms":0}
