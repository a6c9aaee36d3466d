# A backend is decided at loading, and survives a restart, an edit and an export.
--- transcript
$ hlosh --json --session s.db -c ':load examples/train_step.hlo' -c ':load examples/dump' -c ':run dce' -c ':export again.hlorc' | grep -o '"backend":"[a-z]*"'
"backend":"unknown"
"backend":"cpu"
$ hlosh --json --session s.db -c :modules | grep -o '"backend":"[a-z]*"'
"backend":"unknown"
"backend":"cpu"
$ hlosh --json again.hlorc -c :modules | tail -1 | grep -o '"backend":"[a-z]*"'
"backend":"cpu"

# A compilation that failed early has only a side file to tell.
$ mkdir early; cp examples/train_step.hlo early/module_0001.f.before_optimizations.txt; touch early/module_0001.f.gpu_target_config.pbtxt
$ hlosh --json -c ':load early' 2>/dev/null | grep -o '"backend":"[a-z]*"'
"backend":"gpu"
