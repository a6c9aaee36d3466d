# Each way in which a wide type enters. The NumPy scalar is in docs/guide/wide-type.md.
--- file m.hlo
HloModule m
ENTRY main {
  x = bf16[8,8] parameter(0), metadata={op_name="x"}
  bias = f32[8,8] parameter(1), metadata={op_name="bias"}
  x1 = f32[8,8] convert(x), metadata={op_name="jit(f)/convert_element_type" source_file="f.py" source_line=3 source_end_line=3 source_column=8 source_end_column=16}
  biased = f32[8,8] add(x1, bias), metadata={op_name="jit(f)/add" source_file="f.py" source_line=3 source_end_line=3 source_column=8 source_end_column=16}
  by_argument = f32[8,8] dot(biased, biased), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="jit(f)/dot_general" source_file="f.py" source_line=4}
  x2 = f32[8,8] convert(x), metadata={op_name="jit(f)/convert_element_type" source_file="f.py" source_line=5 source_end_line=5 source_column=12 source_end_column=20}
  by_cast = f32[8,8] negate(x2), metadata={op_name="jit(f)/neg" source_file="f.py" source_line=6}
  ramp = f32[8,8] iota(), iota_dimension=0, metadata={op_name="jit(f)/iota" source_file="f.py" source_line=7}
  x3 = f32[8,8] convert(x), metadata={op_name="jit(f)/convert_element_type" source_file="f.py" source_line=8 source_end_line=8 source_column=8 source_end_column=16}
  by_constant = f32[8,8] multiply(x3, ramp), metadata={op_name="jit(f)/mul" source_file="f.py" source_line=8 source_end_line=8 source_column=8 source_end_column=16}
  by_operation = f32[8,8] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="jit(f)/dot_general" source_file="f.py" source_line=9}
  both = f32[8,8] add(by_argument, by_cast), metadata={op_name="jit(f)/add" source_file="f.py" source_line=10}
  ROOT all = (f32[8,8], f32[8,8], f32[8,8]) tuple(both, by_constant, by_operation)
}
--- transcript
hlosh> :load m.hlo
m: 1 computation, 13 instructions
hlosh> :why dtype %by_argument
%by_argument is f32 because of the argument bias, used at f.py:3
  %bias is a parameter, of f32[8,8] (the argument bias)
  %biased combines it with a value of bf16, which is promoted to match (f.py:3)
4 values of f32 follow from it, with 1 KiB and 1,152 flops, 46% of all
to remove it
  pass bias as bf16, or cast it with .astype where it is used [untried]
hlosh> :why dtype %by_cast
%by_cast is f32 because of a cast from bf16 at f.py:5
  %x2 converts bf16[8,8] to f32 (f.py:5)
3 values of f32 follow from it, with 768 bytes and 192 flops, 8% of all
to remove it
  cast back with .astype once the precision is no longer needed; if the line has no cast, give a dtype to the jnp.zeros or jnp.ones that it uses [untried]
hlosh> :why dtype %all{1}
%all{1} is f32 because of a constant array at f.py:7
  %ramp is an iota, of f32[8,8] (f.py:7)
  %by_constant combines it with a value of bf16, which is promoted to match (f.py:8)
1 value of f32 follows from it, with 256 bytes and 64 flops, 3% of all
to remove it
  give the array the dtype of the bf16 value that it meets [untried]
hlosh> :why dtype %by_operation
%by_operation is f32 because of the result of the dot at f.py:9
  %by_operation is a dot, of f32[8,8] (f.py:9)
1 value of f32 follows from it, with 256 bytes and 1,024 flops, 41% of all
hlosh> :why dtype %both
%both is f32 because of the argument bias, used at f.py:3
  %bias is a parameter, of f32[8,8] (the argument bias)
  %biased combines it with a value of bf16, which is promoted to match (f.py:3)
4 values of f32 follow from it, with 1 KiB and 1,152 flops, 46% of all
it also enters through
  a cast from bf16 at f.py:5
to remove it
  pass bias as bf16, or cast it with .astype where it is used [untried]
# The first product is bf16 in the program, and f32 only on the CPU.
hlosh> :load examples/widen/dump
...
hlosh> :find op=dot source=widen.py:14
in %fused_computation.2
  ROOT %dot_general.2 = f32[4096,512]{1,0} dot(%param_0.2, %param_1.2), lhs_contracting_dims={1}, rhs_contracting_dims={0}
1 match
hlosh> :why dtype %dot_general.2
%dot_general.2 is f32 because of the compiler
  your program has bf16 at widen.py:14
7 values of f32 follow from %convert.3, with 56 MiB and 6.45 G flops, 100% of all
to see which pass, dump with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :load examples/embed/dump
...
hlosh> :why dtype
error: all its arithmetic is in its narrowest float type; name a value, as in :why dtype %wrapped_tanh
