# Recomputed values are of several layers only if they have one stack, and are not in the backward loop of a scan.
--- file layers.hlo
HloModule m, is_scheduled=true

FileNames
1 "m.py"

FunctionNames
1 "dense"

FileLocations
1 {file_name_id=1 function_name_id=1 line=2 end_line=2 column=1 end_column=2}
2 {file_name_id=1 function_name_id=1 line=5 end_line=5 column=1 end_column=2}

StackFrames
1 {file_location_id=2 parent_frame_id=1}
2 {file_location_id=1 parent_frame_id=2}
3 {file_location_id=1 parent_frame_id=1}

ENTRY main {
  x = f32[1024] parameter(0)
  r0 = f32[1024] tanh(x), metadata={op_name="f/transpose(jvp())/checkpoint/rematted_computation/tanh" stack_frame_id=2}
  r1 = f32[1024] tanh(x), metadata={op_name="f/transpose(jvp())/checkpoint/rematted_computation/tanh" stack_frame_id=2}
  r2 = f32[1024] tanh(x), metadata={op_name="f/transpose(jvp())/checkpoint/rematted_computation/tanh" stack_frame_id=2}
  all = f32[3072] concatenate(r0, r1, r2), dimensions={0}, metadata={op_name="f/transpose(jvp())/concatenate"}
  ROOT part = f32[1024] slice(all), slice={[0:1024]}
}
--- file loop.txt
more {
  s = f32[1024] parameter(0)
  ROOT yes = pred[] constant(true)
}
ENTRY outer {
  start = f32[1024] parameter(0)
  ROOT loop = f32[1024] while(start), condition=more, body=main
}
--- transcript
$ hlosh layers.hlo -c ':findings --all' | grep -o 'a checkpoint.*'
a checkpoint saves nothing: XLA recomputes 3 layers before it uses the first, so all are alive at once
$ sed '/r2 =/s/frame_id=2/frame_id=3/' layers.hlo > helper.hlo; hlosh helper.hlo -c ':findings --all' | grep -c checkpoint
0
[exit 1]
$ sed 's/^ENTRY //' layers.hlo | cat - loop.txt > scan.hlo; hlosh scan.hlo -c ':findings --all' | grep -c checkpoint
0
[exit 1]
