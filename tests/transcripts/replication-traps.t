# Modules on which a simpler analysis claims too much, or too little.
--- transcript
hlosh> :load tests/data/replication/uneven_groups.hlo
uneven_groups: 2 computations, 5 instructions
hlosh> :why replication %total
across 3 replicas (from the header)
%total is partial {{0},{1,2}}; the difference begins at %total
  %total has replicas 0 and 1 in groups of different sizes
its groups agree, since it comes from
  %one depends on no input
hlosh> :load tests/data/replication/other_axis.hlo
other_axis: 2 computations, 5 instructions
hlosh> :assert replication %id replicated
hlosh> :why replication %total
across 2 partitions (from the header), in each of 3 replicas (from the header)
%total is unique; the difference begins at %id
  %total has partitions 0 and 1 in different groups, which may differ on %id
    %id is the device's replica-id
hlosh> :load tests/data/replication/crossed_groups.hlo
crossed_groups: 2 computations, 5 instructions
hlosh> :assert replication %total unique --across replicas
hlosh> :assert replication %total unique --across partitions
hlosh> :load tests/data/replication/swap_loop.hlo
swap_loop: 4 computations, 21 instructions
hlosh> :why replication %result
across 2 replicas (from the header)
%result is unique; the difference begins at %trips
  %result is %loop{1}
    %loop{1} may stop at different iterations, as %more decides
    %more reads %trips
    %trips is the device's replica-id
hlosh> :replication %result --same-trips %loop
across 2 replicas (from the header)
%result  replicated (assumed)
hlosh> :replication %result --same-trips %result
error: %result is no while loop that the entry runs; see :find op=while
hlosh> :replication sum:%s
error: %s has no state, since %sum is a reducer or the like, or never runs; ask about its caller
hlosh> :load tests/data/replication/imprecise.hlo
imprecise: 2 computations, 10 instructions
hlosh> :replication %out
across 4 replicas (from the header)
%out{0}  replicated
%out{1}  replicated
%out{2}  partial [2,2]<=[4]
hlosh> :why replication %pair
across 4 replicas (from the header)
%pair is partial [2,2]<=[4]; the difference begins at %id
  %pair reads %id
    %id is the device's replica-id
its groups agree, since it comes from
  %pair follows from device ids and constants, and was worked out for each device
hlosh> :replication %pair --within {{0,1},{2,3}}
across 4 replicas (from the header)
%pair  partial [2,2]<=[4] = {{0,1},{2,3}}: replicated within {{0,1},{2,3}}
hlosh> :replication %pair --within {{0,2},{1,3}}
across 4 replicas (from the header)
%pair  partial [2,2]<=[4] = {{0,1},{2,3}}: not known to be replicated within {{0,2},{1,3}}
hlosh> :replication %pair --within {{0,4}}
error: the groups name replica 4; use ids from 0 to 3
hlosh> :assert replication %pair [2,2]<=[4]
hlosh> :assert replication %out replicated
error: assertion failed: %out{2} is partial [2,2]<=[4] across replicas, not replicated
hlosh> :assert replication %out same
error: 'same' is no state; give replicated, unique, or groups such as {{0,1},{2,3}}
$ hlosh --json tests/data/replication/imprecise.hlo -c ':replication %pair'
{"command":"replication","ok":true,"across":"replicas","replicas":{"count":4,"origin":"header"},"partitions":{"count":1,"origin":"implied"},"partitioned":true,"values":[{"computation":"main","instruction":"pair","index":[],"state":"partial","groups":[[0,1],[2,3]]}],"ms":0,"work_ms":0}
