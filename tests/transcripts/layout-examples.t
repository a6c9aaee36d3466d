# Each module of examples/layout gets the layouts and copies that XLA gives it.
--- transcript
$ hlosh examples/layout/all_reduce_channel.hlo -c ':run layout-assignment' -c ':verify --layouts' -c ':list --all'
layout-assignment: 2 layouts changed, 2 copies added (revision 2)
cost: bytes accessed +240 bytes (+100.0%)
no errors in 9 instructions
%larger (x: f32[], y: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %y = f32[] parameter(1)
  ROOT %m = f32[] maximum(%x, %y)
}

ENTRY %main (by_cols: f32[3,5], by_rows: f32[3,5]) -> f32[3,5] {
  %by_cols = f32[3,5]{0,1} parameter(0)
  %by_rows = f32[3,5]{1,0} parameter(1)
  %left = f32[3,5]{0,1} all-reduce(%by_cols), channel_id=7, replica_groups={{0}}, to_apply=%larger
  %copy = f32[3,5]{0,1} copy(%by_rows)
  %right = f32[3,5]{0,1} all-reduce(%copy), channel_id=7, replica_groups={{0}}, to_apply=%larger
  ROOT %copy.1 = f32[3,5]{1,0} copy(%right)
}
$ hlosh examples/layout/conditional_branches.hlo -c ':run layout-assignment' -c ':verify --layouts' -c ':list --all'
layout-assignment: 4 layouts changed, 1 copy added (revision 2)
no errors in 10 instructions
%long_way (a: f32[4,6]) -> f32[6,4] {
  %a = f32[4,6]{1,0} parameter(0)
  %grown = f32[4,6]{1,0} exponential(%a)
  ROOT %turned = f32[6,4]{0,1} transpose(%grown), dimensions={1,0}
}

%short_way (b: f32[6,4]) -> f32[6,4] {
  %b = f32[6,4]{1,0} parameter(0)
  %copy = f32[6,4]{0,1} copy(%b)
  ROOT %size = f32[6,4]{0,1} abs(%copy)
}

ENTRY %main (which: pred[], wide: f32[4,6], tall: f32[6,4]) -> f32[6,4] {
  %which = pred[] parameter(0)
  %wide = f32[4,6]{1,0} parameter(1)
  %tall = f32[6,4]{1,0} parameter(2)
  ROOT %pick = f32[6,4]{0,1} conditional(%which, %wide, %tall), true_computation=%long_way, false_computation=%short_way
}
$ hlosh examples/layout/cpu_constant_column_major.hlo -c ':run cpu-layout-assignment' -c ':verify --layouts' -c ':list --all'
cpu-layout-assignment: 1 layout changed, 0 copies added (revision 2)
no errors in 3 instructions
ENTRY %main (v: f32[8]) -> f32[2] {
  %v = f32[8]{0} parameter(0)
  %weights = f32[8,2]{0,1} constant({...})
  ROOT %scores = f32[2]{0} dot(%v, %weights), lhs_contracting_dims={0}, rhs_contracting_dims={0}
}
$ hlosh examples/layout/cpu_constant_other_user.hlo -c ':run cpu-layout-assignment' -c ':verify --layouts' -c ':list --all'
cpu-layout-assignment: 0 layouts changed, 0 copies added (revision 2)
no errors in 5 instructions
ENTRY %main (v: f32[8]) -> (f32[2], f32[8,2]) {
  %v = f32[8]{0} parameter(0)
  %weights = f32[8,2]{1,0} constant({...})
  %scores = f32[2]{0} dot(%v, %weights), lhs_contracting_dims={0}, rhs_contracting_dims={0}
  %flipped = f32[8,2]{1,0} negate(%weights)
  ROOT %both = (f32[2]{0}, f32[8,2]{1,0}) tuple(%scores, %flipped)
}
$ hlosh examples/layout/cpu_gather_scatter_minor.hlo -c ':run cpu-layout-assignment' -c ':verify --layouts' -c ':list --all'
cpu-layout-assignment: 2 layouts changed, 2 copies added (revision 2)
cost: bytes accessed +192 bytes (+66.7%)
no errors in 8 instructions
%plus (x: f32[], y: f32[]) -> f32[] {
  %x = f32[] parameter(0)
  %y = f32[] parameter(1)
  ROOT %s = f32[] add(%x, %y)
}

ENTRY %main (part: f32[3,4]) -> f32[3,4] {
  %part = f32[3,4]{1,0} parameter(0)
  %copy = f32[3,4]{0,1} copy(%part)
  %whole = f32[3,8]{0,1} all-gather(%copy), replica_groups={{0,1}}, dimensions={1}
  %share = f32[3,4]{0,1} reduce-scatter(%whole), replica_groups={{0,1}}, dimensions={1}, to_apply=%plus
  ROOT %copy.1 = f32[3,4]{1,0} copy(%share)
}
$ hlosh examples/layout/cpu_topk.hlo -c ':run cpu-layout-assignment' -c ':verify --layouts' -c ':list --all'
cpu-layout-assignment: 0 layouts changed, 2 copies added (revision 2)
cost: bytes accessed +384 bytes (+160.0%)
no errors in 7 instructions
ENTRY %main (scores: f32[4,9]) -> (f32[4,3], s32[4,3]) {
  %scores = f32[4,9]{0,1} parameter(0)
  %copy = f32[4,9]{1,0} copy(%scores)
  %best = (f32[4,3]{1,0}, s32[4,3]{1,0}) custom-call(%copy), custom_call_target="TopK"
  %get-tuple-element = f32[4,3]{1,0} get-tuple-element(%best), index=0
  %copy.1 = f32[4,3]{0,1} copy(%get-tuple-element)
  %get-tuple-element.1 = s32[4,3]{1,0} get-tuple-element(%best), index=1
  ROOT %tuple = (f32[4,3]{0,1}, s32[4,3]{1,0}) tuple(%copy.1, %get-tuple-element.1)
}
$ hlosh examples/layout/transpose_reshape.hlo -c ':run layout-assignment' -c ':verify --layouts' -c ':list --all'
layout-assignment: 2 layouts changed, 1 copy added (revision 2)
no errors in 5 instructions
ENTRY %main (cube: f32[2,3,4]) -> f32[12,2] {
  %cube = f32[2,3,4]{0,2,1} parameter(0)
  %turned = f32[3,4,2]{2,1,0} transpose(%cube), dimensions={1,2,0}
  %copy = f32[3,4,2]{1,0,2} copy(%turned)
  %flat = f32[12,2]{0,1} reshape(%copy)
  ROOT %out = f32[12,2]{0,1} sqrt(%flat)
}
$ hlosh examples/layout/while_token_infeeds.hlo -c ':run layout-assignment' -c ':verify --layouts' -c ':list --all'
layout-assignment: 6 layouts changed, 2 copies added (revision 2)
cost: bytes accessed +960 bytes (+200.0%)
no errors in 23 instructions
%more (seen: (f32[6,10], pred[], token[])) -> pred[] {
  %seen = (f32[6,10]{0,1}, pred[], token[]) parameter(0)
  ROOT %go = pred[] get-tuple-element(%seen), index=1
}

%refill (state: (f32[6,10], pred[], token[])) -> (f32[6,10], pred[], token[]) {
  %state = (f32[6,10]{0,1}, pred[], token[]) parameter(0)
  %order = token[] get-tuple-element(%state), index=2
  %feed_cols = (f32[6,10]{0,1}, token[]) infeed(%order)
  %cols = f32[6,10]{0,1} get-tuple-element(%feed_cols), index=0
  %after_cols = token[] get-tuple-element(%feed_cols), index=1
  %stop = pred[] constant(false)
  ROOT %next = (f32[6,10]{0,1}, pred[], token[]) tuple(%cols, %stop, %after_cols)
}

ENTRY %main () -> f32[6,10] {
  %begin = token[] after-all()
  %feed_rows = (f32[6,10]{1,0}, token[]) infeed(%begin)
  %rows = f32[6,10]{1,0} get-tuple-element(%feed_rows), index=0
  %after_rows = token[] get-tuple-element(%feed_rows), index=1
  %yes = pred[] constant(true)
  %first = (f32[6,10]{1,0}, pred[], token[]) tuple(%rows, %yes, %after_rows)
  %get-tuple-element = f32[6,10]{1,0} get-tuple-element(%first), index=0
  %copy = f32[6,10]{0,1} copy(%get-tuple-element)
  %get-tuple-element.1 = pred[] get-tuple-element(%first), index=1
  %get-tuple-element.2 = token[] get-tuple-element(%first), index=2
  %tuple = (f32[6,10]{0,1}, pred[], token[]) tuple(%copy, %get-tuple-element.1, %get-tuple-element.2)
  %spin = (f32[6,10]{0,1}, pred[], token[]) while(%tuple), condition=%more, body=%refill
  %last = f32[6,10]{0,1} get-tuple-element(%spin), index=0
  ROOT %copy.1 = f32[6,10]{1,0} copy(%last)
}
