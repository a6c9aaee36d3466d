# Dumps that are partial, damaged or hold several modules.
--- transcript
$ mkdir empty ends chosen bad; cp -r examples/dump cut; cp -r examples/dump tail; cp -r examples/dump two
$ cp examples/dump/*optimizations*.txt ends; gzip ends/*before*
$ cp examples/dump/*before_opt* chosen; cp examples/dump/*.0023.* chosen/module_0006.jit_edges.0000.late.after_dce.before_fusion.txt; cp examples/dump/*.0024.* chosen/module_0006.jit_edges.0001.late.after_fusion.before_cse.txt
$ truncate -s 2000 cut/*.0018.*; rm cut/*.0009.* cut/*.0010.*; sed -i '/^ENTRY/,$d' cut/*.0024.*
$ truncate -s 2500 tail/*.0030.* tail/*after_optimizations.txt; echo nothing > bad/module_0000.m.before_optimizations.txt
$ for m in 0001.jit_f.1 0002.jit_f.1; do printf 'HloModule f\nENTRY e {\n  ROOT x = f32[] parameter(0)\n}\n' > two/module_$m.sm_8.0_gpu_after_optimizations.txt; done
hlosh> :load empty
error: empty holds no dump (files named module_*.txt or module_*.hlo.pb); write one with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :load bad
error: no snapshot of the dump can be read; the first says: bad/module_0000.m.before_optimizations.txt:1:1: expected HloModule, a computation or an instruction, found 'nothing'
hlosh> :modules
nothing is loaded; try :load FILE
hlosh> :load ends
jit_edges: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :log
  rev  pass           instructions       copies      collectives
    1  input                     9            0                0
*   2  optimizations            21  +12       3  +3            0
hlosh> :sql SELECT revision, CAST(bytes AS TEXT) AS total FROM attachments WHERE module = 1 AND name = 'total'
revision  total
2         79552
hlosh> :load chosen --as chosen
chosen: 3 revisions from 3 snapshots
hlosh> :log
  rev  pass                  instructions      copies      collectives
    1  input                            9           0                0
    2  passes-before-fusion            15  +6       3  +3            0
*   3  fusion                          21  +6       3                0
hlosh> :load cut --as cut
skipped cut/module_0006.jit_edges.0018.HLO_passes_through_layout_assignment.after_layout-assignment.before_sub-byte-size-setter.txt:36:24: expected a dimension's size, but the text ends here; is the file cut off?
skipped cut/module_0006.jit_edges.0024.HLO_passes_after_layout_assignment.after_fusion.before_fusion-wrapper.txt: it is cut off before its entry computation
cut: 9 revisions from 31 snapshots, for the CPU
hlosh> :log
  rev  pass                          instructions      copies      collectives
    1  input                                    9           0                0
    2  convolution-canonicalization            12  +3       0                0
    3  reshape-mover                           15  +3       0                0
    4  reshape-mover                           15           0                0  after a gap: files 0009 to 0010 are missing
    5  algsimp                                 13  -2       0                0
    6  dce                                     12  -1       0                0
    7  shape-canonicalizer                     15  +3       3  +3            0  after a gap: file 0018 (layout-assignment) is unreadable
    8  fusion                                  21  +6       3                0  after a gap: file 0024 (fusion) is unreadable
*   9  scheduler                               21           3                0
hlosh> :blame %copy.5
created by shape-canonicalizer (revision 7) as %copy [or in the gap before]
fused by fusion (revision 8) into %fused_computation.2 as %copy.5 [or in the gap before]
it has no source line; edges.py:8 is inferred from %convolution, which it feeds
hlosh> :why copy %copy.5
%copy.5 copies %transpose.13, 12 KiB, to turn f32[4,16,16,3]{2,1,3,0} into f32[4,16,16,3]{3,2,1,0}
it was made by shape-canonicalizer (revision 7), or in the gap before it; :diff 7~1 7 op=copy shows the copies made there
hlosh> :load tail --as tail
skipped tail/module_0006.jit_edges.0030.HLO_passes_after_scheduling.after_pipeline-start.before_apply-xla-transforms.txt:49:27: expected an opcode, found '{'
skipped tail/module_0006.jit_edges.cpu_after_optimizations.txt:49:27: expected an opcode, found '{'
tail: 11 revisions from 33 snapshots, for the CPU
hlosh> :sql SELECT pass, gap, name FROM revisions LEFT JOIN attachments USING (module, revision) WHERE gap NOT NULL AND module = 4
pass         gap                                               name
end-of-dump  file 0030 (scheduler) is unreadable; the last file is unreadable
hlosh> :load two --module jit_edge
error: two has no module 'jit_edge'; did you mean 'jit_edges'?
hlosh> :load two --module 2
jit_f.1: 1 revision from 1 snapshot, for the GPU (also here: jit_edges, jit_f.1)
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
$ for r in 1 2 3 4 5 6 7 8 9 10 11; do hlosh examples/dump -c ":goto $r" -c ":save $r.hlo" >/dev/null; done; cksum [0-9]*.hlo examples/dump/*.00*.txt | cut -d' ' -f1 | sort | uniq -u
$ mkdir late; cp examples/dump/*.0000.* late/module_0006.m.0000.p.after_pipeline-start.before_layout-assignment.txt; cp late/* late/module_0006.m.0001.p.after_layout-assignment.before_copy-insertion.txt
$ sed 's/^  ROOT \(%[^ ]*\) \(.*\)/  \1 \2\n  ROOT %copy = f32[4,8,16,16]{3,2,1,0} copy(\1)/' late/*.0001.* > late/module_0006.m.0002.copy-insertion.after_adding_special-case_copies.txt
$ hlosh late -c :log -c ':why copy %copy' -c ':why layout %images.1'
  rev  pass            instructions      copies      collectives
    1  input                      9           0                0  [layout-assignment]
*   2  copy-insertion            10  +1       1  +1            0
%copy copies %add.3, 32 KiB, and is not needed: with the other copies in place, nothing clashes without it
it was made by copy-insertion (revision 2); :diff 2~1 2 op=copy shows the copies made there
as of revision 1, XLA's pass, replayed as layout-assignment
%images.1 is {3,2,1,0}: its computation's signature says so (the argument images)
  %main.1 has parameter 0 in {3,2,1,0}: the module's entry layout says so (the argument images)
