# A revision that :check cannot evaluate is skipped, and the answer is then a range.
--- file write.sh
n=0
for step in 'pipeline-start negate(x)' 'wrap custom-call(x),custom_call_target="mine"' 'unwrap abs(x)' 'later sine(x)'; do
  set -- $step
  printf 'HloModule m\nENTRY e {\n  x = f32[8] parameter(0)\n  ROOT y = f32[8] %s\n}\n' "$2" > module_0000.m.000$n.p.after_$1.before_next.txt
  n=$((n + 1))
done
--- transcript
$ sh write.sh
hlosh> :load .
m: 4 revisions from 4 snapshots
hlosh> :bisect :check 1
it first fails somewhere from revision 2 (wrap) to revision 3 (unwrap): different: %y is the first to go wrong
  %y[1] is 1.16711259, where it was -1.16711259
  result[1] is 1.16711259, where it was -1.16711259
  on random arguments fitted to their uses
1 revision could not be checked, such as: not checked: cannot evaluate %y: the custom call "mine" is unknown
hlosh> :bisect --halve :check 1
it first fails somewhere from revision 2 (wrap) to revision 3 (unwrap): different: %y is the first to go wrong
  %y[1] is 1.16711259, where it was -1.16711259
  result[1] is 1.16711259, where it was -1.16711259
  on random arguments fitted to their uses
1 revision could not be checked, such as: not checked: cannot evaluate %y: the custom call "mine" is unknown
hlosh> :goto 2
now at revision 2 (wrap)
hlosh> :bisect --from 2 :check 1
error: no revision could be checked: not checked: cannot evaluate %y: the custom call "mine" is unknown
