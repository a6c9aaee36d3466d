# Filters, neighbours, paths and counts.
--- file m.hlo
HloModule m

FileNames
1 "/src/model/train.py"

FunctionNames
1 "main"

FileLocations
1 {file_name_id=1 function_name_id=1 line=40 end_line=40 column=2 end_column=9}
2 {file_name_id=1 function_name_id=1 line=12 end_line=12 column=9 end_column=11}

StackFrames
1 {file_location_id=1 parent_frame_id=1}
2 {file_location_id=2 parent_frame_id=2}

twice {
  p = f32[2,3] parameter(0)
  ROOT sum = f32[2,3] add(p, p), metadata={op_name="f/twice/add" stack_frame_id=2}
}

ENTRY main {
  a = f32[2,3] parameter(0)
  b = f32[2,3]{0,1} parameter(1)
  first = f32[2,3] call(a), to_apply=twice
  second = f32[2,3] call(b), to_apply=twice
  odd = s32[] frobnicate(a)
  late = s32[] custom-call(), custom_call_target="Clock", control-predecessors={odd}
  ROOT both = (f32[2,3], f32[2,3]) tuple(first, second)
}
--- transcript
hlosh> :load m.hlo
m: 2 computations, 9 instructions
hlosh> :find op=call,add name!=%first
in %twice
  ROOT %sum = f32[2,3] add(%p, %p)
in %main
  %second = f32[2,3] call(%b), to_apply=%twice
2 matches
hlosh> :find shape=f32[2,3]{0,1}
in %main
  %b = f32[2,3]{0,1} parameter(1)
1 match
hlosh> :find shape=(f32[2, 3], *)
in %main
  ROOT %both = (f32[2,3], f32[2,3]) tuple(%first, %second)
1 match
hlosh> :find shape=s32 target=Cl*
in %main
  %late = s32[] custom-call(), custom_call_target="Clock", control-predecessors={%odd}
1 match
hlosh> :find source=model/train.py:40 op_name=*/twice/*
in %twice
  ROOT %sum = f32[2,3] add(%p, %p)
1 match
hlosh> :find source=rain.py
0 matches
hlosh> :find op=frob* in=ENTRY
in %main
  %odd = s32[] frobnicate(%a)
1 match
hlosh> :find op=ad
error: no opcode named 'ad'; did you mean 'add'?
hlosh> :find sahpe=f32
error: no filter named 'sahpe'; did you mean 'shape'?
hlosh> :find op==add
error: 'op==add' is no filter; write op=OPCODE
hlosh> :users %odd
nothing reads %odd
control successors
%late = s32[] custom-call(), custom_call_target="Clock", control-predecessors={%odd}
hlosh> :users %both
%both is the root of %main
hlosh> :operands %both
0  %first = f32[2,3] call(%a), to_apply=%twice
1  %second = f32[2,3] call(%b), to_apply=%twice
hlosh> :operands %late
%late has no operands
control predecessors
%odd = s32[] frobnicate(%a)
hlosh> :path %late %a
%a reaches %late in 2 steps
  %a = f32[2,3] parameter(0)
  %odd = s32[] frobnicate(%a)
  (by a control dependency)
  %late = s32[] custom-call(), custom_call_target="Clock", control-predecessors={%odd}
hlosh> :path %b %sum
%b reaches %sum in 2 steps
in %main
  %b = f32[2,3]{0,1} parameter(1)
in %twice
  %p = f32[2,3] parameter(0)
  ROOT %sum = f32[2,3] add(%p, %p)
hlosh> :path %a %second
no path leads from %a to %second, or back
hlosh> :path %p %both
%p reaches %both in 3 steps
in %twice
  %p = f32[2,3] parameter(0)
  ROOT %sum = f32[2,3] add(%p, %p)
in %main
  %first = f32[2,3] call(%a), to_apply=%twice
  ROOT %both = (f32[2,3], f32[2,3]) tuple(%first, %second)
hlosh> :assert count in=twice == 2
hlosh> :assert count > 8
hlosh> :assert count op=call < 2
error: assertion failed: found 2 instructions, expected fewer than 2
hlosh> :assert count op=call is 2
error: 'is' is no comparison; end with one of == != < <= > >=, a space and a number
hlosh> :stats
m: 9 instructions in 2 computations
entry %main: 7 instructions, 2 parameters of 48 bytes, a result of 48 bytes
largest array: %p, f32[2,3], 24 bytes
count  opcode
    3  parameter
    2  call
    1  add
    1  custom-call
    1  frobnicate
    1  tuple
$ hlosh --json m.hlo -c ':find se*' -c ':assert count op=add != 0' -c ':path %a %b' -c ':stats'
{"command":"find","ok":true,"instructions":[{"computation":"main","instruction":"second","opcode":"call"}],"ms":0,"work_ms":0}
{"command":"assert","ok":true,"count":1,"ms":0,"work_ms":0}
{"command":"path","ok":true,"path":[],"ms":0,"work_ms":0}
{"command":"stats","ok":true,"instructions":9,"computations":2,"fusion_bodies":0,"uncalled":0,"argument_bytes":48,"result_bytes":48,"largest":{"computation":"twice","instruction":"p","opcode":"parameter"},"opcodes":{"parameter":3,"call":2,"add":1,"custom-call":1,"frobnicate":1,"tuple":1},"ms":0,"work_ms":0}
