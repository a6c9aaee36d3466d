# An exported script needs no other file, and a session goes on where it stopped.
--- transcript
$ sed 's/$/\r/' examples/train_step.hlo | hlosh --session h.db - -c ':run cse' -c ':restore pass dce 1' -c ':save middle.hlo'
cse: 1 instruction removed, 48 left (revision 2)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
now at step 1 of revision 3 (dce)
wrote middle.hlo (5.0 KiB)
$ hlosh --session h.db
hlosh> :export middle.hlorc
wrote middle.hlorc: the module and 2 pass runs
hlosh> :run tuple-simplifier
tuple-simplifier: 1 instruction removed, 46 left (revision 4)
hlosh> :save end.hlo
wrote end.hlo (4.9 KiB)
hlosh> :goto 3
now at step 1 of revision 3 (dce)
hlosh> :continue
dce: 5 instructions removed, 43 left (revision 3)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
hlosh> :goto 4
now at revision 4 (tuple-simplifier)
hlosh> :export end.hlorc
wrote end.hlorc: the module and 3 pass runs
hlosh> :export nowhere/end.hlorc
error: cannot write nowhere/end.hlorc: No such file or directory; try another path
hlosh> :assert checksum 00000000
error: the module's text has the checksum 75ade5a6, not 00000000; if it should differ, drop this line
hlosh> :restore module m AAAA
error: a packed text has no valid header; :export the script again
hlosh> :restore pass dce 1 [1]
error: the inputs are not a JSON object; :export the script again
$ sed 's/\(:restore module [^ ]*\) .*/\1 DATA/' end.hlorc
# Rebuilds train_step@4. Written by hlosh 0.1.0.
# The text of revision 1. Put a :load in its place to start from a file.
:restore module train_step DATA
:run cse
:restore pass dce 1
:run tuple-simplifier
:assert checksum 75ade5a6
$ hlosh middle.hlorc -c ':save again.hlo' >/dev/null && cmp middle.hlo again.hlo
$ hlosh end.hlorc end.hlorc -c ':save again.hlo' >/dev/null && cmp end.hlo again.hlo
