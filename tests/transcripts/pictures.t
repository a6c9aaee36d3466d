# What pictures select and say, seen through the text graph, and how they fail.
--- transcript
hlosh> :load examples/train_step.hlo
hlosh> :view body --color replication
hlosh> :view op=all-reduce --color cost
hlosh> :view --path %weights %loss --color source
hlosh> :view %loop --radius 1 --expand --limit 8
hlosh> :view --limit 3
hlosh> :dot --diff
hlosh> :dot --merged
hlosh> :dot --color colour
hlosh> :dot %los
hlosh> :dot op=fft
hlosh> :dot --path %loss
hlosh> :dot --path %worst %loss
hlosh> :dot --why %output --color layout
hlosh> :dot -o main.jpg
hlosh> :dot -o missing/main.svg
hlosh> :report main.svg
hlosh> :report missing/main.html
$ ls
hlosh> :run cse
hlosh> :view --diff --color pass
hlosh> :view --diff @ @
hlosh> :step cpu-layout-assignment 12
hlosh> :view --radius 1
hlosh> :load examples/dump
hlosh> :view --why %copy.3
hlosh> :load tests/data/awkward-text.hlo
hlosh> :view --color source
