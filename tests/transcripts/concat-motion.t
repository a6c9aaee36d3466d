# Each example is moved, or left with a reason, and computes what it did.
--- transcript
hlosh> :set check on
hlosh> :load examples/joined_state.hlo
hlosh> :step while-loop-concat-code-motion 4
hlosh> :continue
hlosh> :list body
hlosh> :load tests/data/concat/norm.hlo
hlosh> :run while-loop-concat-code-motion
hlosh> :load tests/data/concat/outside_user.hlo
hlosh> :run while-loop-concat-code-motion
hlosh> :load tests/data/concat/shared_root_value.hlo
hlosh> :run while-loop-concat-code-motion
hlosh> :load tests/data/concat/shared_operand_dim1.hlo
hlosh> :run while-loop-concat-code-motion
hlosh> :load tests/data/concat/shared_body.hlo
hlosh> :run while-loop-concat-code-motion
hlosh> :load tests/data/concat/unequal_pieces.hlo
hlosh> :why not while-loop-concat-code-motion %loop --min-operands 3
hlosh> :run while-loop-concat-code-motion
hlosh> :load tests/data/concat/swapped.hlo
hlosh> :why not while-loop-concat-code-motion
hlosh> :load tests/data/concat/same_piece_twice.hlo
hlosh> :why not while-loop-concat-code-motion %loop
