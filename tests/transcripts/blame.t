# Lineage through a dump and through hlosh's own passes; :bisect; :diff's options; the filters for dumps.
--- transcript
hlosh> :load examples/dump
hlosh> :blame %convolution
hlosh> :blame %images.1
hlosh> :blame op=copy
hlosh> :blame --all op=sort
hlosh> :where %copy.5
hlosh> :where %copy
hlosh> :where %nothing
hlosh> :bisect --halve :assert count op=fusion == 0
hlosh> :bisect --from layout-assignment :assert count op=copy == 3
hlosh> :bisect :assert count op=copy > 0
hlosh> :diff layout-assignment fusion op=copy,convolution
hlosh> :diff fusion @
hlosh> :diff 1 2 copy
hlosh> :find layout!=row-major bytes>1KiB --sort bytes
hlosh> :find op=parameter sharding=none layout={3,2,1,0} bytes<=864
hlosh> :find bytes>many
hlosh> :find sharding=split
hlosh> :load examples/train_step.hlo
hlosh> :find replication=replicated op=all-reduce
hlosh> :diff replication=unique
hlosh> :run cse
hlosh> :diff --text name=squared
hlosh> :step dce
hlosh> :where %worst
hlosh> :where %size
hlosh> :run tuple-simplifier
hlosh> :blame %squared
hlosh> :goto 1
hlosh> :where %error.1
hlosh> :where %size
hlosh> :bisect --from 3 :verify
$ hlosh --json examples/dump -c ':blame %copy.5' -c ':where %copy' -c ':blame --all name=copy.5' -c ':bisect :assert count op=copy == 0'
