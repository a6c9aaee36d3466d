# Dumps that are partial, damaged or hold several modules.
--- transcript
$ mkdir empty ends chosen bad; cp -r examples/dump cut; cp -r examples/dump tail; cp -r examples/dump two
$ cp examples/dump/*optimizations*.txt ends; gzip ends/*before*
$ cp examples/dump/*before_opt* chosen; cp examples/dump/*.0023.* chosen/module_0006.jit_edges.0000.late.after_dce.before_fusion.txt; cp examples/dump/*.0024.* chosen/module_0006.jit_edges.0001.late.after_fusion.before_cse.txt
$ truncate -s 2000 cut/*.0018.*; rm cut/*.0009.* cut/*.0010.*; sed -i '/^ENTRY/,$d' cut/*.0024.*
$ truncate -s 2500 tail/*.0030.* tail/*after_optimizations.txt; echo nothing > bad/module_0000.m.before_optimizations.txt
$ for m in 0001.jit_f.1 0002.jit_f.1; do printf 'HloModule f\nENTRY e {\n  ROOT x = f32[] parameter(0)\n}\n' > two/module_$m.sm_8.0_gpu_after_optimizations.txt; done
hlosh> :load empty
hlosh> :load bad
hlosh> :modules
hlosh> :load ends
hlosh> :log
hlosh> :sql SELECT revision, buffer_bytes FROM revisions
hlosh> :load chosen --as chosen
hlosh> :log
hlosh> :load cut --as cut
hlosh> :log
hlosh> :blame %copy.5
hlosh> :load tail --as tail
hlosh> :sql SELECT pass, gap, buffer_bytes FROM revisions WHERE gap NOT NULL AND module = 4
hlosh> :load two --module jit_edge
hlosh> :load two --module 2
$ for r in 1 2 3 4 5 6 7 8 9 10 11; do hlosh examples/dump -c ":goto $r" -c ":save $r.hlo" >/dev/null; done; cksum [0-9]*.hlo examples/dump/*.00*.txt | cut -d' ' -f1 | sort | uniq -u
