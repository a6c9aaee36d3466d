# Text that the reader corrected is rewritten with all that repeats it, so a pass's result reads back.
--- file send.hlo
HloModule send
ENTRY e {
  x = f32[3] parameter(0)
  dead = f32[3] negate(x)
  tok = token[] after-all()
  s = (f64[3], u32[], token[]) send(f32[3] x, token[] tok), channel_id=2
  ROOT d = token[] send-done((f64[3], u32[], token[]) s), channel_id=2
}
--- file thread.hlo
HloModule thread
callee {
  a = s32[8] parameter(0)
  ROOT b = s32[8] negate(a)
}, execution_thread="named"
ENTRY e {
  x = s32[8] parameter(0)
  s = ((s32[8]), s32[8]) call-start(x), async_execution_thread="real", to_apply=callee
  ROOT d = s32[8] call-done(s)
}
--- transcript
$ hlosh send.hlo --passes=dce | hlosh - -c :verify
no errors in 4 instructions
$ hlosh thread.hlo --passes=layout-assignment | hlosh - -c :verify
no errors in 7 instructions
