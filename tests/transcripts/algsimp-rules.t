# The rules of algsimp, as :passes lists them.
--- transcript
hlosh> :passes algsimp
algsimp  Apply identities, and shorten chains of instructions that only move data
  --only RULES          Use only these rules, with commas between
  --skip RULES          Use all but these
  --inexact             Also use the rules that can change a floating-point result
rules
  add-zero               x + 0 and x - 0 are x; for floats x + -0
  add-positive-zero      x + 0 is x, although -0 + 0 is 0 (inexact: off unless asked for)
  times-one              x * 1, x / 1 and x to the power 1 are x
  times-zero             an integer times 0 is 0
  cancel-self            x - x and x xor x are 0 for integers
  same-operand           max, min, and, or of x and x are x
  no-bound               max with the least value, or min with the greatest, is x
  repeat-bound           max(max(x, y), y) is max(x, y); also min, and, or
  undo-twice             negate or not, twice, is x
  repeat                 abs or a rounding, twice, is the first
  abs-of-negation        abs(-x) is abs(x)
  add-negation           x + -y is x - y, and x - -y is x + y
  log-of-exp             log(exp(x)) is x (inexact: off unless asked for)
  square                 x to the power 2 is x * x (inexact: off unless asked for)
  part-of-complex        real or imag of complex(x, y) is x or y
  with-zero              x or 0, x xor 0 and a shift by 0 are x; x and 0 is 0
  with-true              x and true is x; x or true is true
  compare-self           an integer compared with itself gives a constant
  select-known           a select with a constant choice, or equal branches, is that branch
  select-truth           select(p, true, false) is p
  select-not             select(not p, x, y) is select(p, y, x)
  element-of-tuple       an element of a tuple just built is its operand
  same-shape             a copy, convert, bitcast or reshape to the same shape and layout is its operand
  copy-chain             two copies, or two bitcasts, are one
  bitcast-convert-chain  two bitcast-converts are one
  convert-chain          a convert that loses nothing merges into the next
  excess-precision       a convert to a narrower float and back is x (inexact: off unless asked for)
  reshape-chain          two reshapes are one
  transpose-chain        two transposes are one
  only-reshapes          a transpose or broadcast that keeps the elements in order is a reshape
  reverse-nothing        a reverse of dimensions of size 1 is its operand
  reverse-chain          two reverses are one
  moved-iota             a transposed or broadcast iota is an iota
  moved-scalar           a broadcast scalar that is reshaped or reversed is a broadcast
  broadcast-chain        a broadcast or transpose of a broadcast is one broadcast
  reshaped-broadcast     a reshape of the dimensions that a broadcast added is a broadcast
  broadcast-reshape      a broadcast needs no reshape before it to add dimensions
  sliced-broadcast       a slice of the dimensions that a broadcast added is a broadcast
  whole-slice            a slice or an update of the whole is that value
  slice-chain            two slices are one
  slice-of-join          a slice within one piece of a concatenate cuts that piece
  slice-of-pad           a slice of all padding, or of none, needs no pad
  constant-start         a dynamic slice from a constant start is a slice
  read-back              a dynamic slice of what an update wrote is that update
  write-back             an update that writes nothing new is its operand
  one-piece              a concatenate of one piece is that piece
  empty-pieces           a concatenate needs no empty pieces
  rejoined-slices        the slices of an array, joined in order, are that array
  one-scalar             a concatenate or pad of one broadcast scalar is a broadcast
  join-chain             nested concatenates along one dimension are one
  no-padding             a pad that adds nothing is its operand
  pad-chain              two pads with one value are one
  reduce-one             a reduce of one element from a neutral start is a reshape
  sum-of-one             a sum of one element and 0 is a reshape, although -0 + 0 is 0 (inexact: off unless asked for)
  reduce-none            a reduce of no elements is its initial value
  empty-dot              a dot or convolution of an empty operand is 0
  dot-of-transpose       a dot needs no transpose before a matrix
  sort-one               a sort of one element is its operand
