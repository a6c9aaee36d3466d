# Going back and forth gives each revision's own module, also past the number that stay in memory.
--- file m.hlo
HloModule m
ENTRY e {
  x = f32[] parameter(0)
  dead = f32[] negate(x)
  a = f32[] abs(x)
  b = f32[] abs(x)
  ROOT r = f32[] add(a, b)
}
--- file edits.hlorc
:edit %a = f32[] sine(x)
:edit %a = f32[] cosine(x)
:edit %a = f32[] tanh(x)
:edit %a = f32[] floor(x)
:edit %a = f32[] ceil(x)
:edit %a = f32[] sqrt(x)
:edit %a = f32[] log(x)
:edit %a = f32[] sign(x)
:edit %a = f32[] exponential(x)
--- transcript
hlosh> :load m.hlo
m: 1 computation, 5 instructions
hlosh> :run dce,cse
dce: 1 instruction removed, 4 left (revision 2)
cost: flops -1 (-25.0%), bytes accessed -8 bytes (-22.2%)
cse: 1 instruction removed, 3 left (revision 3)
cost: flops -1 (-33.3%), bytes accessed -8 bytes (-28.6%)
hlosh> :undo 2
now at revision 1 (input)
hlosh> :list
ENTRY %e (x: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %dead = f32[] negate(%x)
  %a = f32[] abs(%x)
  %b = f32[] abs(%x)
  ROOT %r = f32[] add(%a, %b)
}
hlosh> :redo
now at revision 2 (dce)
hlosh> :list
ENTRY %e (x: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %a = f32[] abs(%x)
  %b = f32[] abs(%x)
  ROOT %r = f32[] add(%a, %b)
}
hlosh> :redo
now at revision 3 (cse)
hlosh> :list
ENTRY %e (x: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %a = f32[] abs(%x)
  ROOT %r = f32[] add(%a, %a)
}
hlosh> :back
took back 1  same-value  %b: %a already computes the same
cse: at step 0 of 1
hlosh> :list
ENTRY %e (x: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %a = f32[] abs(%x)
  %b = f32[] abs(%x)
  ROOT %r = f32[] add(%a, %b)
}
hlosh> :continue
cse: 1 instruction removed, 3 left (revision 3)
cost: flops -1 (-33.3%), bytes accessed -8 bytes (-28.6%)
hlosh> :replay edits.hlorc
edited (revision 4)
edited (revision 5)
edited (revision 6)
edited (revision 7)
edited (revision 8)
edited (revision 9)
edited (revision 10)
edited (revision 11)
edited (revision 12)
hlosh> :undo 2
now at revision 10 (edit)
hlosh> :list
ENTRY %e (x: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %a = f32[] log(%x)
  ROOT %r = f32[] add(%a, %a)
}
hlosh> :goto 2
now at revision 2 (dce)
hlosh> :back
took back 1  unused  %dead: nothing reads it, and it has no side effect
dce: at step 0 of 1
hlosh> :list
ENTRY %e (x: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %dead = f32[] negate(%x)
  %a = f32[] abs(%x)
  %b = f32[] abs(%x)
  ROOT %r = f32[] add(%a, %b)
}
