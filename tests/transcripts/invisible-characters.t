# Characters that hide or reorder text are shown as escapes, in answers and in errors, and saved as they were.
--- transcript
$ printf 'HloModule m\nENTRY e { ROOT x = f32[] parameter(0), metadata={op_name="a\342\200\256b\342\200\213c\342\201\246d\342\200\250e\363\240\201\201f\343\205\244\303\251"} }\n' > m.hlo
$ hlosh m.hlo -c ':list --full' | grep op_name
  ROOT %x = f32[] parameter(0), metadata={op_name="a\u202eb\u200bc\u2066d\u2028e\U000e0041f\u3164é"}
$ hlosh m.hlo -c ':save -' | cmp - m.hlo
$ sed 's/parameter(0)/parameter(zero)/' m.hlo > bad.hlo
$ hlosh bad.hlo -c :stats
error: bad.hlo:2:36: expected an integer, found 'zero'
  ENTRY e { ROOT x = f32[] parameter(zero), metadata={op_name="a\u202eb\u200bc\u2066d...
                                     ^
[exit 1]
