# Arguments in, values out.
--- file m.hlo
ENTRY main {
  x = f32[2,3] parameter(0)
  n = s32[] parameter(1)
  wide = bf16[3,5,40] iota(), iota_dimension=2
  mask = f32[] constant(-inf)
  masks = f32[2,3] broadcast(mask), dimensions={}
  masked = f32[2,3] maximum(x, masks)
  ROOT out = (f32[2,3], s32[]) tuple(masked, n)
}
--- file good.txt
a remark
argument f32[2,3] { {1, 2, 3}, {4, 5, 6} }

argument s32[] -7
--- file short.txt
argument f32[2,3] { {1, 2, 3}, {4, 5, 6} }
--- file wrong.txt
argument f32[3] {1, 2, 3}
--- transcript
hlosh> :load m.hlo
module_main: 1 computation, 7 instructions
hlosh> :eval --args good.txt -o out.npy
%out{0} = f32[2,3] {{1, 2, 3}, {4, 5, 6}}
  min 1  max 6  mean 3.5  0 NaN  0 infinite
%out{1} = s32[] -7
wrote out.0.npy
wrote out.1.npy
hlosh> :eval --args out.0.npy,out.1.npy
%out{0} = f32[2,3] {{1, 2, 3}, {4, 5, 6}}
  min 1  max 6  mean 3.5  0 NaN  0 infinite
%out{1} = s32[] -7
hlosh> :eval %wide
%wide = bf16[3,5,40] {{{0, 1, 2, ..., 37, 38, 39}, ..., {0, 1, 2, ..., 37, 38, 39}}, ...}
  min 0  max 39  mean 19.5  0 NaN  0 infinite
hlosh> :eval --first-nan
on these arguments, no instruction makes a NaN or an infinity
hlosh> :eval --args short.txt
error: short.txt gives 1 arguments, but %main has 2 parameters; write a line `argument f32[2] {1, 2}` for each
hlosh> :eval --args wrong.txt
error: wrong.txt:1:10: this is f32[3], but parameter 0, %x, is f32[2,3]
  argument f32[3] {1, 2, 3}
           ^
hlosh> :eval --args out.1.npy,out.0.npy
error: out.1.npy holds an array of [], but the parameter is f32[2,3]
hlosh> :eval -o out.txt
error: -o writes NumPy files, so the name must end in .npy; for text, use > FILE
$ head -c 140 out.0.npy > cut.npy; cp good.txt text.npy
hlosh> :eval --args cut.npy,out.1.npy
error: cut.npy is cut off; write it again
hlosh> :eval --args text.npy,out.1.npy
error: text.npy is not a .npy file of one array; write it with numpy.save
$ hlosh --json m.hlo -c ':eval --args good.txt'
{"command":"eval","ok":true,"results":[{"replica":0,"partition":0,"literal":"( f32[2,3]{1,0} { { 1, 2, 3 }, { 4, 5, 6 } }, s32[] -7 )","min":-7.0,"max":6.0,"mean":2.0,"nan":0,"infinite":0}],"ms":0,"work_ms":0}
