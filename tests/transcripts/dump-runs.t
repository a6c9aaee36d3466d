# Several runs in one folder, subfolders, and XLA's filters.
--- file write
# write FOLDER SECOND OPCODE PREFIX SUFFIX...: a snapshot for each suffix, each with one more OPCODE than the last.
folder=$1 second=$2 opcode=$3 prefix=$4 body='v0 = f32[2] parameter(0)' n=0
shift 4
mkdir -p "$folder"
for suffix; do
	body="$body v$((n + 1)) = f32[2] $opcode(v$n)" n=$((n + 1))
	printf 'HloModule f\nENTRY e { %s }\n' "$body" > "$folder/$prefix.$suffix.txt"
	touch -d "@$((1700000000 + second))" "$folder/$prefix.$suffix.txt"
done
--- file long
sh write "$1" "$2" sine "${3:-module_0000.f}" before_optimizations 0000.p.after_pipeline-start.before_a 0001.p.after_b.before_c 0002.p.after_d.before_e cpu_after_optimizations
--- file short
sh write "$1" "$2" cosine "${3:-module_0000.f}" before_optimizations 0000.p.after_pipeline-start.before_a 0001.p.after_x.before_y cpu_after_optimizations
--- file opcodes
hlosh -c ":load $*" -c ':sql SELECT group_concat(pass) AS passes FROM revisions' -c ':find name=v1'
--- transcript
# The later run is loaded, though it is smaller. What is left of the earlier can be picked.
$ sh long two 0; sh short two 9; sh opcodes two
f: 4 revisions from 4 snapshots, for the CPU (also here: f of an earlier run (--module f~1))
2 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
passes
input,passes-before-a,x,last-passes
in %e
  %v1 = f32[2] cosine(%v0)
1 match
$ hlosh -c ':load two --module f~1' -c :log -c ':find name=v1'
f: 2 revisions from 2 snapshots (also here: f of a later run)
  rev  pass   instructions      copies  collectives
    1  input             4           0            0  after a gap: file 0000 is missing
*   2  d                 5  +1       0            0
in %e
  %v1 = f32[2] sine(%v0)
1 match
$ sh opcodes two --module 0~2
error: two has no module '0~2'; it has f, f (--module f~1)
[exit 1]

# A third run; a later run without passes; one that stopped early; stamps in the names.
$ cp -rp two three; sh write three 20 tanh module_0000.f before_optimizations cpu_after_optimizations; sh opcodes three
f: 2 revisions from 2 snapshots, for the CPU (also here: f of an earlier run (--module f~1), f of an earlier run (--module f~2))
3 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
passes
input,optimizations
in %e
  %v1 = f32[2] tanh(%v0)
1 match
$ sh long plain 0; sh write plain 9 tanh module_0000.f before_optimizations cpu_after_optimizations; sh opcodes plain
f: 2 revisions from 2 snapshots, for the CPU (also here: f of an earlier run (--module f~1))
2 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
passes
input,optimizations
in %e
  %v1 = f32[2] tanh(%v0)
1 match
$ sh long crash 0; sh write crash 9 tanh module_0000.f before_optimizations 0000.p.after_pipeline-start.before_a; sh opcodes crash
f: 2 revisions from 2 snapshots (also here: f of an earlier run (--module f~1))
2 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
passes
input,passes-before-a
in %e
  %v1 = f32[2] tanh(%v0)
1 match
$ sh long stamped 0 1700000000000000.module_0000.f; sh short stamped 0 1700000009000000.module_0000.f; sh opcodes stamped
f: 4 revisions from 4 snapshots, for the CPU (also here: f of an earlier run (--module f~1))
2 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
passes
input,passes-before-a,x,last-passes
in %e
  %v1 = f32[2] cosine(%v0)
1 match

# The earlier run's modules need not share a name with the later's.
$ sh long other 0 module_0000.g; sh long other 1 module_0001.h; sh short other 9; sh opcodes other
f: 4 revisions from 4 snapshots, for the CPU (also here: g of an earlier run (--module g~1), h of an earlier run (--module h~1))
2 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
passes
input,passes-before-a,x,last-passes
in %e
  %v1 = f32[2] cosine(%v0)
1 match

# Without their times, files cannot be told apart. One run stays whole, whatever its times.
$ cp -r two copied; touch -d @1700000000 copied/*; sh opcodes copied
f: 2 revisions from 2 snapshots, for the CPU
left out 4 snapshots: several runs wrote them, and their times do not say which; dump into an empty folder, or keep the times when you copy one (cp -p, rsync -t)
passes
input,optimizations
in %e
  %v1 = f32[2] cosine(%v0)
1 match
$ cp -r examples/dump slow; touch -d @1700000000 slow/*.00*; touch slow/*optimizations*; hlosh -c ':load slow'
jit_edges: 11 revisions from 33 snapshots, for the CPU
$ sh long edited 0; touch edited/*.0001.*; gzip -k edited/*.0002.*; sh opcodes edited
f: 5 revisions from 5 snapshots, for the CPU
passes
input,passes-before-a,b,d,last-passes
in %e
  %v1 = f32[2] sine(%v0)
1 match

# Subfolders, at any depth. Beside a dump, only XLA's own count.
$ sh long sub/job/f/host_1 0; sh short sub/job/f/host_2 9; ln -s .. sub/job/loop; sh opcodes sub
f: 4 revisions from 4 snapshots, for the CPU (also here: f of an earlier run (--module f~1))
2 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
passes
input,passes-before-a,x,last-passes
in %e
  %v1 = f32[2] cosine(%v0)
1 match
$ sh long aside 0; sh short aside/backup 9; sh opcodes aside
f: 5 revisions from 5 snapshots, for the CPU
passes
input,passes-before-a,b,d,last-passes
in %e
  %v1 = f32[2] sine(%v0)
1 match
$ sh short aside/f/host_1 9; sh opcodes aside
f: 4 revisions from 4 snapshots, for the CPU (also here: f of an earlier run (--module f~1))
2 runs wrote to this folder, and this is the latest; --module NAME~1 picks from the one before
passes
input,passes-before-a,x,last-passes
in %e
  %v1 = f32[2] cosine(%v0)
1 match

# A filter on pipelines leaves copy insertion's stages, and the first also holds the passes before it.
$ stages='0000.copy-insertion.after_adding_copies_to_resolve_interference 0001.copy-insertion.after_removing_unnecessary_copies'; sh write filtered 0 copy module_0000.f before_optimizations $stages 0002.HLO_passes_after_scheduling.after_pipeline-start.before_z
$ sh opcodes filtered
f: 4 revisions from 4 snapshots
passes
input,passes-before-copy-insertion,copy-insertion,passes-before-z
in %e
  %v1 = f32[2] copy(%v0)
1 match
$ hlosh filtered -c ':blame %v2' -c ':why copy %v2' -c ':blame %v3'
created by passes-before-copy-insertion (revision 2) as %v2 [or by copy-insertion itself]
changed by copy-insertion (revision 3): root
%v2 copies parameter 0, 8 bytes, and is not needed: with the other copies in place, nothing clashes without it
it was made by passes-before-copy-insertion (revision 2), or by copy-insertion itself; :diff 2~1 2 op=copy shows the copies made there
created by copy-insertion (revision 3) as %v3
changed by passes-before-z (revision 4): root

# A filter on passes writes a file on each side of those that it picks, and none for those between.
$ sh write picked 0 copy module_0000.f before_optimizations 0000.p.after_pipeline-start.before_a 0001.p.after_a.before_b 0002.p.after_d.before_layout-assignment 0003.p.after_layout-assignment.before_f
$ sh opcodes picked
f: 5 revisions from 5 snapshots
passes
input,passes-before-a,a,passes-before-layout-assignment,layout-assignment
in %e
  %v1 = f32[2] copy(%v0)
1 match
$ hlosh picked -c ':why copy %v4'
%v4 copies parameter 0, 8 bytes, and is not needed: with the other copies in place, nothing clashes without it
it was made by passes-before-layout-assignment (revision 4); :diff 4~1 4 op=copy shows the copies made there
