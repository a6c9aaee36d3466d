# Why each pass leaves an instruction alone; nothing changes.
--- transcript
hlosh> :load examples/train_step.hlo
hlosh> :why not dce %error
hlosh> :why not dce %worst
hlosh> :why not dce %inputs
hlosh> :why not cse %averaged
hlosh> :why not cse %squared
hlosh> :why not tuple-simplifier %trained
hlosh> :why not call-inliner %loop
hlosh> :why not constant_folding %averaged
hlosh> :why not constant_folding --max-elements x
hlosh> :why not dce --max-elements 4
hlosh> :why not while-loop-invariant-code-motion %guess
hlosh> :why not while-loop-invariant-code-motion %x_t
hlosh> :why not simplify-while-loops %x
hlosh> :why not flatten-call-graph %loop
hlosh> :why not all-reduce-simplifier %loss
hlosh> :why not algsimp %x_t
hlosh> :why not layout-assignment %x_t
hlosh> :why not while-loop-concat-code-motion
hlosh> :why not dce %nothing
hlosh> :log
$ hlosh --json examples/train_step.hlo -c ':why not dce %error'
