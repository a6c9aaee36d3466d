# The last snapshot of a JAX pmap: of its six reductions three are redundant, two of them in one tuple.
--- transcript
hlosh> :load tests/data/replication/redundant_psum.hlo
hlosh> :collectives
hlosh> :run all-reduce-simplifier
hlosh> :assert count op=all-reduce == 3
hlosh> :collectives --summary
