# Tests find the sources and the built shell through GLib's two variables.
AM_TESTS_ENVIRONMENT = export G_TEST_SRCDIR='$(abs_top_srcdir)' G_TEST_BUILDDIR='$(abs_top_builddir)';
LOG_DRIVER = $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TESTS = $(check_PROGRAMS)
check_PROGRAMS = tests/run-unit tests/run-shell

test_support = \
	tests/support/builder.c \
	tests/support/builder.h \
	tests/support/evaluate.c \
	tests/support/evaluate.h \
	tests/support/history_test.c \
	tests/support/history_test.h \
	tests/support/meaning.c \
	tests/support/meaning.h \
	tests/support/pass_test.c \
	tests/support/pass_test.h \
	tests/support/random_program.c \
	tests/support/random_program.h \
	tests/support/test.c \
	tests/support/test.h \
	tests/support/xspace.c \
	tests/support/xspace.h

# Tests that call the library: unit and property tests.
tests_run_unit_SOURCES = $(test_support) \
	tests/unit/history/diff/diff.c \
	tests/unit/history/diff/diff_property.c \
	tests/unit/history/match/certainty.c \
	tests/unit/history/store/backend.c \
	tests/unit/history/store/disk.c \
	tests/unit/history/store/faults.c \
	tests/unit/history/store/format.c \
	tests/unit/history/store/history.c \
	tests/unit/history/store/property.c \
	tests/unit/ir/base/child.c \
	tests/unit/ir/cut/cut.c \
	tests/unit/ir/cut/strip.c \
	tests/unit/ir/devices/collective.c \
	tests/unit/ir/devices/spec.c \
	tests/unit/ir/eval/check.c \
	tests/unit/ir/eval/check_property.c \
	tests/unit/ir/eval/first_nan.c \
	tests/unit/ir/eval/kernels.c \
	tests/unit/ir/eval/machine.c \
	tests/unit/ir/eval/npy.c \
	tests/unit/ir/graph/call_graph.c \
	tests/unit/ir/graph/journal.c \
	tests/unit/ir/graph/trip_count.c \
	tests/unit/ir/paste/paste.c \
	tests/unit/ir/proto/proto.c \
	tests/unit/ir/source/scope.c \
	tests/unit/ir/text/read.c \
	tests/unit/ir/types/literal.c \
	tests/unit/ir/types/shape.c \
	tests/unit/ir/types/sharding.c \
	tests/unit/ir/verify/infer.c \
	tests/unit/ir/verify/verify.c \
	tests/unit/passes/algsimp/algsimp.c \
	tests/unit/passes/algsimp/corner_values.c \
	tests/unit/passes/analysis/cost.c \
	tests/unit/passes/buffers/copy_insertion.c \
	tests/unit/passes/buffers/memory.c \
	tests/unit/passes/calls/call_inliner.c \
	tests/unit/passes/core/pipeline_property.c \
	tests/unit/passes/layout/layout_random.c \
	tests/unit/passes/loops/concat_property.c \
	tests/unit/passes/loops/loops.c \
	tests/unit/passes/replication/all_reduce_simplifier.c \
	tests/unit/passes/replication/replication.c \
	tests/unit/passes/scalar/constant_folding.c \
	tests/unit/passes/scalar/cse.c \
	tests/unit/passes/scalar/dce.c \
	tests/unit/passes/scalar/tuple_simplifier.c \
	tests/unit/passes/timing/timing.c \
	tests/unit/repl/model/jobs.c \
	tests/unit/repl/model/pipeline.c \
	tests/unit/repl/model/table.c \
	tests/unit/repl/shell/commands.c \
	tests/unit/repl/shell/line.c \
	tests/unit/viz/render.c \
	tests/unit/viz/scene.c

# A program looks for hlosh-draw in its own folder.
EXTRA_tests_run_unit_DEPENDENCIES = tests/hlosh-draw
MOSTLYCLEANFILES += tests/hlosh-draw
tests/hlosh-draw: hlosh-draw
	$(AM_V_GEN)$(MKDIR_P) tests && ln -sf ../hlosh-draw $@

# Tests that run ./hlosh: transcripts, the command line and the terminal.
tests_run_shell_SOURCES = $(test_support) \
	tests/shell/command_line.c \
	tests/shell/dialogue.c \
	tests/shell/dialogue.h \
	tests/shell/draw.c \
	tests/shell/files.c \
	tests/shell/history.c \
	tests/shell/inspector.c \
	tests/shell/installed_files.c \
	tests/shell/manual.c \
	tests/shell/python.c \
	tests/shell/replication_property.c \
	tests/shell/report.c \
	tests/shell/run.c \
	tests/shell/run.h \
	tests/shell/sources.c \
	tests/shell/sources.h \
	tests/shell/terminal.c \
	tests/shell/transcripts.c \
	tests/shell/view.c

# make bench BENCH='times --model FILE'; tests/run-bench --help lists the rest.
EXTRA_PROGRAMS = tests/run-bench
CLEANFILES = $(EXTRA_PROGRAMS)
tests_run_bench_LDADD = $(DEPS_LIBS)
tests_run_bench_SOURCES = \
	tests/bench/generate.c \
	tests/bench/generate.h \
	tests/bench/main.c \
	tests/bench/measure.c \
	tests/bench/measure.h \
	tests/support/xspace.c

bench: $(bin_PROGRAMS) tests/run-bench
	tests/run-bench ./hlosh $(BENCH)

# They need Clang; docs/internals/testing.md has the commands.
fuzzers = tests/run-fuzz-module tests/run-fuzz-line tests/run-fuzz-history tests/run-fuzz-input
EXTRA_PROGRAMS += $(fuzzers)
tests_run_fuzz_module_SOURCES = tests/fuzz/module.c tests/fuzz/fuzz.h
tests_run_fuzz_input_SOURCES = tests/fuzz/input.c
tests_run_fuzz_line_SOURCES = tests/fuzz/line.c
tests_run_fuzz_history_SOURCES = tests/fuzz/history.c
fuzzers:
	$(MAKE) $(AM_MAKEFLAGS) LDFLAGS='$(LDFLAGS) -fsanitize=fuzzer' $(fuzzers)
