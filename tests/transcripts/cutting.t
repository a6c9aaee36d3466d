# :extract, :reduce and :save --strip at their edges.
--- file async.hlo
HloModule async, is_scheduled=true, input_output_alias={ {}: (0, {}, may-alias) }
ENTRY main {
  secret = f32[8] parameter(0), sharding={devices=[2]<=[2] metadata={op_name="secret"}}
  t = token[] after-all()
  start = ((f32[8]), f32[8]) sqrt-start(secret), backend_config={"secret":1}
  done = f32[8] sqrt-done(start), metadata={source_file="/secret.py"}
  out = token[] outfeed(done, t)
  ROOT r = f32[8] negate(done), control-predecessors={out}
}
--- file needs-loop.sh
grep -q 'while(' "$1" && grep -q 'dot(' "$1" && echo found && exit 3
exit 0
--- file spelling.sh
! grep -q '  secret = ' "$1"
--- transcript
hlosh> :load async.hlo
async: 2 computations, 8 instructions
hlosh> :save - --strip
HloModule module, is_scheduled=true, input_output_alias={ {}: (0, {}, may-alias) }

%computation (parameter: f32[8]) -> f32[8] {
  %parameter = f32[8] parameter(0)
  ROOT %sqrt = f32[8] sqrt(%parameter)
}

ENTRY %main (parameter.1: f32[8]) -> f32[8] {
  %parameter.1 = f32[8] parameter(0), sharding={devices=[2]<=[2]}
  %after-all = token[] after-all()
  %async-start = ((f32[8]), f32[8]) async-start(%parameter.1), calls=%computation
  %async-done = f32[8] async-done(%async-start)
  %outfeed = token[] outfeed(%async-done, %after-all)
  ROOT %negate = f32[8] negate(%async-done), control-predecessors={%outfeed}
}

hlosh> :reduce --exec sh spelling.sh
error: the test fails (exit status 1), but not that way on the text of :save --modern, so nothing was changed; it depends on the spelling, or on chance
hlosh> :extract %start --height 0
%start only starts an operation, so the module ends at %done
async_start: 2 computations, 5 instructions, 1 parameter
hlosh> :save -
HloModule async_start, is_scheduled=true, input_output_alias={ {}: (0, {}, may-alias) }, num_partitions=2

%async_wrapped (async_param: f32[8]) -> f32[8] {
  %async_param = f32[8] parameter(0)
  ROOT %sqrt = f32[8] sqrt(%async_param)
}

ENTRY %main (secret: f32[8]) -> f32[8] {
  %secret = f32[8] parameter(0), sharding={devices=[2]<=[2] metadata={op_name="secret"}}
  %start = ((f32[8]), f32[8]) async-start(%secret), calls=%async_wrapped, backend_config={"secret":1}
  ROOT %done = f32[8] async-done(%start), metadata={source_file="/secret.py"}
}

hlosh> :use async
now at async@1
hlosh> :extract %out --height 0 --as fed
fed: 1 computation, 3 instructions, 1 parameter
hlosh> :list
ENTRY %main (done: f32[8]) -> token[] {
  %after-all = token[] after-all()
  %done = f32[8] parameter(0)
  ROOT %out = token[] outfeed(%done, %after-all)
}
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :extract %error --body
error: %error calls no computation; --body takes a while, a call or a fusion
hlosh> :extract body --height 1
error: --height counts from an instruction; try :extract body:%next_state --height N
hlosh> :extract %result --height 0
train_step_result: 1 computation, 3 instructions, 2 parameters
hlosh> :list
ENTRY %main (loss: f32[], averaged: f32[64,32]) -> (f32[64,32], f32[]) {
  %loss = f32[] parameter(0)
  %averaged = f32[64,32]{1,0} parameter(1)
  ROOT %result = (f32[64,32]{1,0}, f32[]) tuple(%averaged, %loss)
}
hlosh> :use train_step
now at train_step@1
hlosh> :reduce :verify
error: the test does not fail on this module, so nothing was changed; give one that fails while the fault is there
hlosh> :reduce :nonsense
error: the test fails even on an empty module, so nothing was changed: no command named ':nonsense'; :help lists them
hlosh> :reduce --exec ./missing
error: Failed to execute child process “./missing” (No such file or directory); check the program's name
hlosh> :reduce --timeout 1 :verify
error: --timeout limits a program; add --exec, or leave it out
hlosh> :reduce --match lost --exec sh needs-loop.sh
error: the test fails (exit status 3) without saying 'lost', so nothing was changed; check --match
hlosh> :reduce --match found --exec sh needs-loop.sh {}
keeping this failure: exit status 3
reduced 49 instructions to 11 in 61 tests (revision 2)
hlosh> :save -
HloModule train_step, entry_computation_layout={(())->()}, replica_count=4

%body (state: ()) -> () {
  %state = () parameter(0)
  %constant = f32[] constant(0)
  %broadcast = f32[16,32]{1,0} broadcast(%constant), dimensions={}
  %constant.3 = f32[] constant(0)
  %broadcast.1 = f32[64,16]{1,0} broadcast(%constant.3), dimensions={}
  %local_grad = f32[64,32]{1,0} dot(%broadcast.1, %broadcast), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="train_step/while/body/dot_general" source_file="train.py" source_line=13}
  ROOT %next_state = () tuple()
}

%condition (so_far: ()) -> pred[] {
  %so_far = () parameter(0)
  ROOT %constant.2 = pred[] constant(false)
}

ENTRY %main (parameter: ()) -> () {
  %parameter = () parameter(0)
  ROOT %loop = () while(%parameter), condition=%condition, body=%body, metadata={op_name="train_step/while" source_file="train.py" source_line=19}
}


hlosh> :reduce --exec sh needs-loop.sh
keeping this failure: exit status 3
nothing smaller than these 11 instructions fails that way, in 9 tests
hlosh> :log
  rev  pass    instructions       copies  collectives
    1  input             49            0            3
*   2  reduce            11  -38       0            0  -3
