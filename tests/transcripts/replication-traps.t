# Modules on which a simpler analysis claims too much, or too little.
--- transcript
hlosh> :load tests/data/replication/uneven_groups.hlo
hlosh> :why replication %total
hlosh> :load tests/data/replication/other_axis.hlo
hlosh> :assert replication %id replicated
hlosh> :why replication %total
hlosh> :load tests/data/replication/crossed_groups.hlo
hlosh> :assert replication %total unique --across replicas
hlosh> :assert replication %total unique --across partitions
hlosh> :load tests/data/replication/swap_loop.hlo
hlosh> :why replication %result
hlosh> :replication %result --same-trips %loop
hlosh> :replication %result --same-trips %result
hlosh> :replication sum:%s
hlosh> :load tests/data/replication/imprecise.hlo
hlosh> :replication %out
hlosh> :why replication %pair
hlosh> :replication %pair --within {{0,1},{2,3}}
hlosh> :replication %pair --within {{0,2},{1,3}}
hlosh> :replication %pair --within {{0,4}}
hlosh> :assert replication %pair [2,2]<=[4]
hlosh> :assert replication %out replicated
hlosh> :assert replication %out same
$ hlosh --json tests/data/replication/imprecise.hlo -c ':replication %pair'
