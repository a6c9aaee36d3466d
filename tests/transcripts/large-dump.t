# Large snapshots are counted without being read. One that is cut off is still skipped, and one whose fault lies
# within a line is passed over when a question meets it.
--- file write.sh
mkdir dump
snapshot() {
  awk -v last="$2" 'BEGIN {
    print "HloModule m\n\nENTRY %e (v0: f32[8]) -> f32[8] {\n  %v0 = f32[8]{0} parameter(0)"
    for (i = 1; i <= 4000; i++) printf "  %%v%d = f32[8]{0} negate(%%v%d), metadata={op_name=\"a name that takes room\"}\n", i, i - 1
    print last "\n}" }' >"dump/module_0001.m.000$1.all.after_pass$1.before_next.txt"
}
snapshot 0 '  ROOT %r = f32[8]{0} abs(%v4000)'
snapshot 1 '  %c = f32[8]{0} copy(%v4000)\n  ROOT %r = f32[8]{0} abs(%c)'
snapshot 2 '  ROOT %r = f32[8]{0} abs(%v4000)'
truncate -s -20 dump/*.0002.*
snapshot 3 '  %c = f32[8]{0} copy(%v4000)\n  ROOT %r = f32[8]{0} abs(%nowhere)'
snapshot 4 '  %c = f32[8]{0} copy(%v4000)\n  %s = ((f32[8]{0}), f32[8]{0}) all-to-all-start(%c), dimensions={0}\n  ROOT %r = f32[8]{0} all-to-all-done(%s)'
snapshot 5 '  %c = f32[8]{0} copy(%v4000)\n  %s = ((f32[8]{0}), f32[8]{0}) all-to-all-start(%c), dimensions={0}\n  ROOT %q = f32[8]{0} all-to-all-done(%s)'
--- transcript
$ sh write.sh
$ hlosh --session kept.db dump -c :log
skipped dump/module_0001.m.0002.all.after_pass2.before_next.txt:4005:17: expected a dimension's size, but the text ends here; is the file cut off?
  rev  pass                instructions      copies      collectives
    1  input                      4,002           0                0
    2  passes-before-next         4,003  +1       1  +1            0
    3  passes-before-next         4,003           1                0      after a gap: file 0002 is unreadable
    4  passes-before-next         4,006  +3       1                1  +1
*   5  passes-before-next         4,006           1                1
$ rm -r dump
$ hlosh --session kept.db
hlosh> :blame %c
created by passes-before-next (revision 2) as %c
passed over revision 3: dump/module_0001.m.0003.all.after_pass3.before_next.txt:4006:28: %nowhere is not defined in this computation; define it, or correct the name
hlosh> :blame %s
created by passes-before-next (revision 4) as %s [inferred]
hlosh> :goto 2
now at revision 2 (passes-before-next)
hlosh> :stats
m: 4,003 instructions in 1 computation
entry %e: 4,003 instructions, 1 parameter of 32 bytes, a result of 32 bytes
largest array: %v0, f32[8], 32 bytes
count  opcode
4,000  negate
    1  abs
    1  copy
    1  parameter
hlosh> :goto 3
now at revision 3 (passes-before-next)
hlosh> :stats
error: dump/module_0001.m.0003.all.after_pass3.before_next.txt:4006:28: %nowhere is not defined in this computation; define it, or correct the name
    ROOT %r = f32[8]{0} abs(%nowhere)
                             ^
