# :check names an edited instruction, on several replicas.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :run cse
cse: 1 instruction removed, 48 left (revision 2)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
hlosh> :check
same: revision 1 (input) and revision 2 (cse) agree exactly on 19 sets of random arguments
hlosh> :edit %miss = f32[16,32]{1,0} subtract(%y, %guess)
edited (revision 3)
hlosh> :check
%miss = f32[16,32]{1,0} subtract(%y, %guess)
  from train.py:12
error: different: %miss is the first to go wrong
  %miss[0,0] is -0.6756621, where it was 0.6756621 on replica 0
  result#0[0,0] is -0.173735887, where it was -0.127961636 on replica 0
  on random arguments fitted to their uses
hlosh> :undo
undid 3 (edit); now at revision 2 (cse)
hlosh> :check replication
same: every claim held on 4 devices with different data, in 492 comparisons
