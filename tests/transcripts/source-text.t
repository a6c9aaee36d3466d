# :source reads the user's files only when asked, and only while they fit the dump.
--- file m.hlo
HloModule m
ENTRY main {
  x = f32[64] parameter(0)
  y = f32[64] add(x, x), metadata={op_name="jit(f)/add" source_file="/far/away/src/prog.py" source_line=2}
  ROOT z = f32[64] multiply(y, y), metadata={op_name="jit(f)/mul" source_file="secret.txt" source_line=1}
}
--- file prog.py
def f(x):
	return x + x  # kept-private
--- file secret.txt
a password
--- transcript
hlosh> :load m.hlo
m: 1 computation, 3 instructions
hlosh> :source
/far/away/src/prog.py is not on this machine; :set source-path FOLDER, or OLD=NEW, says where it is
flops   accessed    at peak  line
   64  768 bytes  256 bytes     2

secret.txt is no Python file, so it is read only if you name it
flops   accessed  at peak  line
   64  768 bytes              1
in arguments, or on no line above: at peak 256 bytes
hlosh> :set source-path /far/away/src=.
hlosh> :source
./prog.py
flops   accessed    at peak  line
                                1  def f(x):
   64  768 bytes  256 bytes     2      return x + x  # kept-private

secret.txt is no Python file, so it is read only if you name it
flops   accessed  at peak  line
   64  768 bytes              1
in arguments, or on no line above: at peak 256 bytes
hlosh> :source secret.txt
./secret.txt
flops   accessed  at peak  line
   64  768 bytes              1  a password
in arguments, or on no line above: flops 64, accessed 768 bytes, at peak 512 bytes
hlosh> :report m.html
wrote m.html: ...
$ grep -c -e kept-private -e password m.html
0
[exit 1]
$ printf '\357\273\277def f(x):\r\n\treturn x + x  # \033[31m\r\n' > prog.py
hlosh> :set source-path .
hlosh> :source prog.py
./prog.py
flops   accessed    at peak  line
                                1  def f(x):
   64  768 bytes  256 bytes     2      return x + x  # \x1b[31m
in arguments, or on no line above: flops 64, accessed 768 bytes, at peak 256 bytes
$ printf 'def f(x):\n    # a new comment\n    return x + x\n' > prog.py
hlosh> :source prog.py
./prog.py no longer fits the dump: line 2 holds no code; --force shows its text all the same
flops   accessed    at peak  line
   64  768 bytes  256 bytes     2
in arguments, or on no line above: flops 64, accessed 768 bytes, at peak 256 bytes
hlosh> :source prog.py --force
./prog.py no longer fits the dump: line 2 holds no code
flops   accessed    at peak  line
                                1  def f(x):
   64  768 bytes  256 bytes     2      # a new comment
                                3      return x + x
in arguments, or on no line above: flops 64, accessed 768 bytes, at peak 256 bytes
hlosh> :source other.py
error: the module has nothing from a file other.py; :source lists those that it has
