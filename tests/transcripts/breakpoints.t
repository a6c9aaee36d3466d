# Breakpoints of each kind, through a pipeline and backwards.
--- transcript
hlosh> :break
hlosh> :load examples/train_step.hlo
hlosh> :break reduce
hlosh> :break uncalled
hlosh> :break %squared
hlosh> :break %later
hlosh> :break colour=red
hlosh> :break unused uncalled
hlosh> :break --delete 4
hlosh> :break --delete 4
hlosh> :break
hlosh> :run dce,cse,tuple-simplifier
hlosh> :back --break
hlosh> :continue
hlosh> :back --break
hlosh> :break --delete 2
hlosh> :continue
hlosh> :continue
hlosh> :break --delete all
