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
hlosh> :save - --strip
hlosh> :extract %start --height 0
hlosh> :save -
hlosh> :use async
hlosh> :extract %out --height 0 --as fed
hlosh> :list
hlosh> :load examples/train_step.hlo
hlosh> :extract %loss --body
hlosh> :extract body --height 1
hlosh> :extract %result --height 0
hlosh> :list
hlosh> :use train_step
hlosh> :reduce :verify
hlosh> :reduce :nonsense
hlosh> :reduce --exec ./missing
hlosh> :reduce --timeout 1 :verify
hlosh> :reduce --match lost --exec sh needs-loop.sh
hlosh> :reduce --match found --exec sh needs-loop.sh {}
hlosh> :save -
hlosh> :reduce --exec sh needs-loop.sh
hlosh> :log
