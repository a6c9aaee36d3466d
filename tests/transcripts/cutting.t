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
train_step_sum: 1 computation, 3 instructions, 2 parameters
hlosh> :extract body --height 1
error: no instruction named '%body'; :find name=GLOB searches the names
hlosh> :extract %result --height 0
error: no instruction named '%result'; :find name=GLOB searches the names
hlosh> :list
ENTRY %sum (a: f32[], b: f32[]) -> f32[] {
  %a = f32[] parameter(0)
  %b = f32[] parameter(1)
  ROOT %a_plus_b = f32[] add(%a, %b)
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
reduced 49 instructions to 13 in 51 tests (revision 2)
hlosh> :save -
HloModule train_step, entry_computation_layout={((s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}))->(s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0})}, replica_count=4

%body (state: (s32[], f32[64,32], f32[16,64], f32[16,32])) -> (s32[], f32[64,32], f32[16,64], f32[16,32]) {
  %state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) parameter(0)
  %x = f32[16,64]{1,0} get-tuple-element(%state), index=2
  %y = f32[16,32]{1,0} get-tuple-element(%state), index=3
  %constant.3 = f32[] constant(0)
  %broadcast = f32[16,32]{1,0} broadcast(%constant.3), dimensions={}
  %x_t = f32[64,16]{1,0} transpose(%x), dimensions={1,0}, metadata={op_name="train_step/while/body/transpose" source_file="train.py" source_line=13}
  %local_grad = f32[64,32]{1,0} dot(%x_t, %broadcast), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="train_step/while/body/dot_general" source_file="train.py" source_line=13}
  %constant.1 = s32[] constant(0)
  ROOT %next_state = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) tuple(%constant.1, %local_grad, %x, %y)
}

%condition (so_far: (s32[], f32[64,32], f32[16,64], f32[16,32])) -> pred[] {
  %so_far = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) parameter(0)
  ROOT %constant.2 = pred[] constant(false)
}

ENTRY %main (parameter: (s32[], f32[64,32], f32[16,64], f32[16,32])) -> (s32[], f32[64,32], f32[16,64], f32[16,32]) {
  %parameter = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) parameter(0)
  ROOT %loop = (s32[], f32[64,32]{1,0}, f32[16,64]{1,0}, f32[16,32]{1,0}) while(%parameter), condition=%condition, body=%body, metadata={op_name="train_step/while" source_file="train.py" source_line=19}
}

hlosh> :reduce --exec sh needs-loop.sh
keeping this failure: exit status 3
nothing smaller than these 13 instructions fails that way, in 11 tests
hlosh> :log
  rev  pass    instructions      copies  collectives
    1  input             49           0            3
*   2  reduce            13 -36       0            0 -3
