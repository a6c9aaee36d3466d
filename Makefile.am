AM_CPPFLAGS = -I$(top_srcdir) -D_GNU_SOURCE $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra
ARFLAGS = cr
LDADD = libhlosh.a $(DEPS_LIBS) -lm

bin_PROGRAMS = hlosh hlosh-draw
hlosh_SOURCES = repl/main.c

# Only hlosh-draw links Graphviz, and it does not link readline: their licences clash.
hlosh_draw_CPPFLAGS = -I$(top_srcdir) -D_GNU_SOURCE $(DRAW_CFLAGS)
hlosh_draw_LDADD = libhlosh.a $(DRAW_LIBS) -lm
hlosh_draw_SOURCES = \
	viz/draw/graph.c \
	viz/draw/graph.h \
	viz/draw/label.c \
	viz/draw/label.h \
	viz/draw/main.c \
	viz/draw/panels.c \
	viz/draw/panels.h \
	viz/draw/plot.c \
	viz/draw/plot.h

noinst_LIBRARIES = libhlosh.a
libhlosh_a_SOURCES = \
	history/database.c \
	history/database.h \
	history/diff.c \
	history/diff.h \
	history/dump.h \
	history/dump_import.c \
	history/dump_parts.h \
	history/dump_passes.c \
	history/dump_runs.c \
	history/dump_scan.c \
	history/file.c \
	history/file.h \
	history/history.c \
	history/history.h \
	history/lineage.c \
	history/lineage.h \
	history/links.c \
	history/links.h \
	history/links_journal.c \
	history/links_matched.c \
	history/match.c \
	history/match.h \
	history/match/buckets.c \
	history/match/buckets.h \
	history/match/certainty.c \
	history/match/computations.c \
	history/match/fingerprint.c \
	history/match/fingerprint.h \
	history/match/matcher.h \
	history/match/moves.c \
	history/match/names.c \
	history/match/repair.c \
	history/match/seeds.c \
	history/match/spread.c \
	history/mirror.c \
	history/pack.c \
	history/pack.h \
	history/query.c \
	history/query.h \
	history/reorder.c \
	history/reorder.h \
	history/rows.c \
	history/rows.h \
	history/schema.c \
	history/schema.h \
	history/store.h \
	history/text_diff.c \
	history/text_diff.h \
	history/texts.c \
	history/update.c \
	ir/arena.c \
	ir/arena.h \
	ir/attr.c \
	ir/attr.h \
	ir/attrs.def \
	ir/base/child.c \
	ir/base/child.h \
	ir/changes.c \
	ir/changes.h \
	ir/collective.c \
	ir/collective.h \
	ir/cut/copy.c \
	ir/cut/copy.h \
	ir/cut/extract.c \
	ir/cut/extract.h \
	ir/cut/rebuild.c \
	ir/cut/rebuild.h \
	ir/cut/strip.c \
	ir/cut/strip.h \
	ir/cut/strip_config.c \
	ir/cut/strip_config.h \
	ir/device_count.c \
	ir/devices.c \
	ir/devices.h \
	ir/edit.c \
	ir/edit.h \
	ir/element.c \
	ir/element.h \
	ir/error.c \
	ir/error.h \
	ir/eval/arguments.c \
	ir/eval/arguments.h \
	ir/eval/arithmetic.c \
	ir/eval/arithmetic.h \
	ir/eval/batch_norm.c \
	ir/eval/check/check.c \
	ir/eval/check/check.h \
	ir/eval/check/checker.c \
	ir/eval/check/checker.h \
	ir/eval/check/compare.c \
	ir/eval/check/compare.h \
	ir/eval/check/comparison.c \
	ir/eval/check/comparison.h \
	ir/eval/check/counterparts.c \
	ir/eval/check/counterparts.h \
	ir/eval/check/coverage.c \
	ir/eval/check/coverage.h \
	ir/eval/check/recording.c \
	ir/eval/check/recording.h \
	ir/eval/check/roles.c \
	ir/eval/check/roles.h \
	ir/eval/check/trial.c \
	ir/eval/check/trial.h \
	ir/eval/collective.c \
	ir/eval/complex_number.h \
	ir/eval/dot.c \
	ir/eval/dynamic.c \
	ir/eval/elementwise.c \
	ir/eval/eval.c \
	ir/eval/eval.h \
	ir/eval/fft.c \
	ir/eval/first_nan.c \
	ir/eval/first_nan.h \
	ir/eval/indexing.c \
	ir/eval/jitter.c \
	ir/eval/jitter.h \
	ir/eval/kernel.c \
	ir/eval/kernel.h \
	ir/eval/lane.c \
	ir/eval/lane.h \
	ir/eval/lane_op.c \
	ir/eval/linear_algebra.c \
	ir/eval/machine.c \
	ir/eval/machine.h \
	ir/eval/marks.c \
	ir/eval/marks.h \
	ir/eval/movement.c \
	ir/eval/npy.c \
	ir/eval/npy.h \
	ir/eval/npz.c \
	ir/eval/npz.h \
	ir/eval/passed_over.c \
	ir/eval/passed_over.h \
	ir/eval/plan.c \
	ir/eval/plan.h \
	ir/eval/random.c \
	ir/eval/random.h \
	ir/eval/reduction.c \
	ir/eval/scalar.c \
	ir/eval/scalar.h \
	ir/eval/single.c \
	ir/eval/single.h \
	ir/eval/sort.c \
	ir/eval/strided.c \
	ir/eval/strided.h \
	ir/eval/subnormal.c \
	ir/eval/subnormal.h \
	ir/eval/summary.c \
	ir/eval/summary.h \
	ir/eval/transfer.c \
	ir/eval/value.c \
	ir/eval/value.h \
	ir/eval/window.c \
	ir/flaw.c \
	ir/flaw.h \
	ir/graph.c \
	ir/graph.h \
	ir/graph/bounds.h \
	ir/graph/call_graph.c \
	ir/graph/call_graph.h \
	ir/graph/leaf.c \
	ir/graph/leaf.h \
	ir/graph/trip_count.c \
	ir/graph/trip_count.h \
	ir/huge_pages.h \
	ir/intern.c \
	ir/intern.h \
	ir/journal.c \
	ir/journal.h \
	ir/layout.c \
	ir/layout_rules.c \
	ir/layout_rules.h \
	ir/layout_words.c \
	ir/layout_words.h \
	ir/limits.h \
	ir/literal.c \
	ir/literal.h \
	ir/metadata.c \
	ir/metadata.h \
	ir/module.c \
	ir/module.h \
	ir/opcode.c \
	ir/opcode.h \
	ir/opcodes.def \
	ir/query.c \
	ir/query.h \
	ir/shape.c \
	ir/shape.h \
	ir/shape_match.c \
	ir/shape_match.h \
	ir/sharding.c \
	ir/sharding.h \
	ir/suggest.c \
	ir/suggest.h \
	ir/text/format.c \
	ir/text/format.h \
	ir/text/input.c \
	ir/text/print.h \
	ir/text/print_attr.c \
	ir/text/print_kept.c \
	ir/text/print_literal.c \
	ir/text/print_modern.c \
	ir/text/read.c \
	ir/text/read.h \
	ir/text/read_async.c \
	ir/text/read_attrs.c \
	ir/text/read_computation.c \
	ir/text/read_instr.c \
	ir/text/read_legacy.c \
	ir/text/read_link.c \
	ir/text/read_tables.c \
	ir/text/reader.h \
	ir/text/scan_attr.c \
	ir/text/scan_devices.h \
	ir/text/scan_groups.c \
	ir/text/scan_literal.c \
	ir/text/scan_mesh.c \
	ir/text/scan_shape.c \
	ir/text/scan_sharding.c \
	ir/text/scanner.c \
	ir/text/scanner.h \
	ir/text/splice.c \
	ir/text/splice.h \
	ir/type.c \
	ir/type.h \
	ir/types.def \
	ir/verify/checks/attributes.c \
	ir/verify/checks/callees.c \
	ir/verify/checks/checks.h \
	ir/verify/checks/groups.c \
	ir/verify/checks/header.c \
	ir/verify/checks/layouts.c \
	ir/verify/checks/pairs.c \
	ir/verify/checks/schedule.c \
	ir/verify/checks/shapes.c \
	ir/verify/checks/shardings.c \
	ir/verify/infer.c \
	ir/verify/infer.h \
	ir/verify/infer/async.c \
	ir/verify/infer/collectives.c \
	ir/verify/infer/control.c \
	ir/verify/infer/convolution.c \
	ir/verify/infer/dot.c \
	ir/verify/infer/elementwise.c \
	ir/verify/infer/expect.c \
	ir/verify/infer/expect.h \
	ir/verify/infer/gather_scatter.c \
	ir/verify/infer/generators.c \
	ir/verify/infer/numerics.c \
	ir/verify/infer/rearranging.c \
	ir/verify/infer/reductions.c \
	ir/verify/infer/result.c \
	ir/verify/infer/result.h \
	ir/verify/infer/rules.h \
	ir/verify/infer/slicing.c \
	ir/verify/infer/transfers.c \
	ir/verify/infer/window.c \
	ir/verify/infer/window.h \
	ir/verify/verify.c \
	ir/verify/verify.h \
	passes/algsimp/algsimp.c \
	passes/algsimp/broadcast.c \
	passes/algsimp/conversion.c \
	passes/algsimp/identity.c \
	passes/algsimp/join.c \
	passes/algsimp/logic.c \
	passes/algsimp/reduce.c \
	passes/algsimp/reshape.c \
	passes/algsimp/rule.c \
	passes/algsimp/rule.h \
	passes/algsimp/slice.c \
	passes/algsimp/topics.def \
	passes/all_reduce_simplifier.c \
	passes/analysis/collectives.c \
	passes/analysis/collectives.h \
	passes/analysis/copies.c \
	passes/analysis/copies.h \
	passes/analysis/cost.h \
	passes/analysis/cost/arithmetic.c \
	passes/analysis/cost/rules.h \
	passes/analysis/cost/totals.c \
	passes/analysis/cost/traffic.c \
	passes/analysis/effects.c \
	passes/analysis/effects.h \
	passes/analysis/equivalence.c \
	passes/analysis/equivalence.h \
	passes/analysis/fingerprint.c \
	passes/analysis/fingerprint.h \
	passes/analysis/memory.h \
	passes/analysis/memory/peak.c \
	passes/analysis/memory/plan.h \
	passes/analysis/memory/ranges.c \
	passes/analysis/path.c \
	passes/analysis/path.h \
	passes/analysis/replication.c \
	passes/analysis/replication.h \
	passes/analysis/replication/agreement.c \
	passes/analysis/replication/agreement.h \
	passes/analysis/replication/analysis.h \
	passes/analysis/replication/annotations.c \
	passes/analysis/replication/annotations.h \
	passes/analysis/replication/causes.c \
	passes/analysis/replication/causes.h \
	passes/analysis/replication/exchange.c \
	passes/analysis/replication/exchange.h \
	passes/analysis/replication/flow.c \
	passes/analysis/replication/flow.h \
	passes/analysis/replication/grid.c \
	passes/analysis/replication/grid.h \
	passes/analysis/replication/groups_text.c \
	passes/analysis/replication/groups_text.h \
	passes/analysis/replication/integer_ops.c \
	passes/analysis/replication/integer_ops.h \
	passes/analysis/replication/integers.c \
	passes/analysis/replication/integers.h \
	passes/analysis/replication/reasons.c \
	passes/analysis/replication/reasons.h \
	passes/analysis/replication/solve.c \
	passes/analysis/replication/splits.c \
	passes/analysis/replication/splits.h \
	passes/analysis/replication/wiring.c \
	passes/analysis/replication/wiring.h \
	passes/analysis/replication_check.c \
	passes/analysis/replication_check.h \
	passes/analysis/storage.c \
	passes/analysis/storage.h \
	passes/call_inliner.c \
	passes/constant_folding.c \
	passes/cse.c \
	passes/cse_explain.c \
	passes/cse_explain.h \
	passes/dce.c \
	passes/flatten_call_graph.c \
	passes/fusion_trim.c \
	passes/fusion_trim.h \
	passes/inline.c \
	passes/inline.h \
	passes/layout/buffers.c \
	passes/layout/buffers.h \
	passes/layout/channels.c \
	passes/layout/convert.c \
	passes/layout/cpu.c \
	passes/layout/describe.c \
	passes/layout/describe.h \
	passes/layout/events.c \
	passes/layout/explain.c \
	passes/layout/explain.h \
	passes/layout/fixed.c \
	passes/layout/guide.c \
	passes/layout/inputs.h \
	passes/layout/layout_assignment.c \
	passes/layout/offers.c \
	passes/layout/orders.c \
	passes/layout/orders.h \
	passes/layout/pins.c \
	passes/layout/propagate.c \
	passes/layout/record.c \
	passes/layout/record.h \
	passes/layout/remedies.c \
	passes/layout/rules.def \
	passes/layout/signatures.c \
	passes/layout/solve.c \
	passes/layout/solver.h \
	passes/layout/state.c \
	passes/layout/state.h \
	passes/layout/write.c \
	passes/loops/concat_groups.c \
	passes/loops/concat_groups.h \
	passes/loops/concat_kinds.c \
	passes/loops/concat_marks.c \
	passes/loops/concat_marks.h \
	passes/loops/concat_motion.c \
	passes/loops/concat_rewrite.c \
	passes/loops/concat_rewrite.h \
	passes/loops/concat_search.h \
	passes/loops/guard.c \
	passes/loops/guard.h \
	passes/loops/invariant_motion.c \
	passes/loops/nested_elements.c \
	passes/loops/redundant_elements.c \
	passes/loops/rules.c \
	passes/loops/rules.h \
	passes/loops/simplify.c \
	passes/loops/state.c \
	passes/loops/state.h \
	passes/loops/unused_elements.c \
	passes/pass.c \
	passes/pass.h \
	passes/passes.def \
	passes/reduce/moves.c \
	passes/reduce/moves.h \
	passes/reduce/reduce.c \
	passes/reduce/reduce.h \
	passes/replace.c \
	passes/replace.h \
	passes/replication_input.c \
	passes/replication_input.h \
	passes/replication_steps.c \
	passes/rewrite.c \
	passes/rewrite.h \
	passes/trace.c \
	passes/trace.h \
	passes/tuple_simplifier.c \
	repl/arguments.c \
	repl/arguments.h \
	repl/assumptions.c \
	repl/assumptions.h \
	repl/bounds.c \
	repl/bounds.h \
	repl/breakpoints.c \
	repl/breakpoints.h \
	repl/call.c \
	repl/call.h \
	repl/command.c \
	repl/command.h \
	repl/commands.def \
	repl/commands/bisect.c \
	repl/commands/blame.c \
	repl/commands/channels.c \
	repl/commands/check.c \
	repl/commands/collectives.c \
	repl/commands/copies.c \
	repl/commands/cost.c \
	repl/commands/cost_rows.c \
	repl/commands/cost_rows.h \
	repl/commands/diff.c \
	repl/commands/edit.c \
	repl/commands/eval.c \
	repl/commands/eval_nan.c \
	repl/commands/eval_nan.h \
	repl/commands/extract.c \
	repl/commands/find.c \
	repl/commands/help.c \
	repl/commands/history_export.c \
	repl/commands/history_log.c \
	repl/commands/history_move.c \
	repl/commands/history_sql.c \
	repl/commands/layout.c \
	repl/commands/layout.h \
	repl/commands/layout_summary.c \
	repl/commands/layout_summary.h \
	repl/commands/layout_why.c \
	repl/commands/list.c \
	repl/commands/load.c \
	repl/commands/load.h \
	repl/commands/load_dump.c \
	repl/commands/load_dump.h \
	repl/commands/memory.c \
	repl/commands/modules.c \
	repl/commands/neighbours.c \
	repl/commands/passes.c \
	repl/commands/passes_break.c \
	repl/commands/passes_play.c \
	repl/commands/passes_why_not.c \
	repl/commands/path.c \
	repl/commands/pictures.c \
	repl/commands/pictures.h \
	repl/commands/pin.c \
	repl/commands/reduce.c \
	repl/commands/reference.c \
	repl/commands/reference.h \
	repl/commands/replication.c \
	repl/commands/replication_assume.c \
	repl/commands/replication_question.c \
	repl/commands/replication_question.h \
	repl/commands/replication_summary.c \
	repl/commands/replication_summary.h \
	repl/commands/replication_why.c \
	repl/commands/report.c \
	repl/commands/save.c \
	repl/commands/scripting.c \
	repl/commands/set.c \
	repl/commands/show.c \
	repl/commands/stats.c \
	repl/commands/verify.c \
	repl/commands/where.c \
	repl/comparison.c \
	repl/comparison.h \
	repl/complete.c \
	repl/complete.h \
	repl/cost.c \
	repl/cost.h \
	repl/disk.c \
	repl/disk.h \
	repl/dispatch.c \
	repl/dispatch.h \
	repl/evaluation.c \
	repl/evaluation.h \
	repl/files.c \
	repl/files.h \
	repl/filter.c \
	repl/filter.h \
	repl/filter_keys.c \
	repl/filter_keys.h \
	repl/layout_inputs.c \
	repl/layout_inputs.h \
	repl/layout_pins.c \
	repl/layout_pins.h \
	repl/layout_remedies.c \
	repl/layout_remedies.h \
	repl/layout_run.c \
	repl/layout_run.h \
	repl/leaves.c \
	repl/leaves.h \
	repl/line.c \
	repl/line.h \
	repl/lineage_origin.c \
	repl/lineage_origin.h \
	repl/lineage_print.c \
	repl/lineage_print.h \
	repl/output.c \
	repl/output.h \
	repl/pass_hook.h \
	repl/pass_hooks.def \
	repl/pass_run.c \
	repl/pass_run.h \
	repl/paste.c \
	repl/paste.h \
	repl/paths.c \
	repl/paths.h \
	repl/picture/overlays.c \
	repl/picture/overlays.h \
	repl/picture/request.c \
	repl/picture/request.h \
	repl/picture/sketch.c \
	repl/picture/sketch.h \
	repl/picture/step.c \
	repl/picture/step.h \
	repl/picture/survey.c \
	repl/picture/survey.h \
	repl/picture/why.c \
	repl/picture/why.h \
	repl/pipeline.c \
	repl/pipeline.h \
	repl/player.c \
	repl/player.h \
	repl/prompt.c \
	repl/prompt.h \
	repl/replication.c \
	repl/replication.h \
	repl/report/chapter.c \
	repl/report/chapter.h \
	repl/report/instructions.c \
	repl/report/tables.c \
	repl/resolve.c \
	repl/scratch.c \
	repl/scratch.h \
	repl/script.c \
	repl/script.h \
	repl/settings.def \
	repl/shell.c \
	repl/shell.h \
	repl/signals.c \
	repl/signals.h \
	repl/state_folder.c \
	repl/state_folder.h \
	repl/step_print.c \
	repl/step_print.h \
	repl/table.c \
	repl/table.h \
	repl/terminal.c \
	repl/terminal.h \
	repl/trial.c \
	repl/trial.h \
	repl/version.c \
	repl/version.h \
	repl/viewer.c \
	repl/viewer.h \
	repl/words.c \
	repl/words.h \
	repl/workspace.h \
	repl/workspace/held.c \
	repl/workspace/lineage.c \
	repl/workspace/modules.c \
	repl/workspace/pair.c \
	repl/workspace/record.c \
	repl/workspace/spelling.c \
	repl/workspace/state.h \
	repl/workspace/workspace.c \
	viz/change.c \
	viz/change.h \
	viz/curve.c \
	viz/curve.h \
	viz/face.c \
	viz/face.h \
	viz/overlay.c \
	viz/overlay.h \
	viz/page.h \
	viz/paint.c \
	viz/paint.h \
	viz/picture.c \
	viz/picture.h \
	viz/render.c \
	viz/render.h \
	viz/report.c \
	viz/report.h \
	viz/scene.c \
	viz/scene.h \
	viz/scene_json.c \
	viz/scene_json.h \
	viz/selection.c \
	viz/selection.h \
	viz/stack.c \
	viz/stack.h \
	viz/text_graph.c \
	viz/text_graph.h \
	viz/tint.c \
	viz/tint.h

# The report's page is built into the binary. Its scripts are joined into one, in this order.
page_scripts = viz/page/data.js viz/page/dom.js viz/page/timeline.js viz/page/camera.js viz/page/graph.js \
	viz/page/sheets.js viz/page/main.js
page_sources = viz/page/body.html viz/page/style.css $(page_scripts)
nodist_libhlosh_a_SOURCES = page-text.c
MOSTLYCLEANFILES = page-text.c
page-text.c: $(page_sources)
	$(AM_V_GEN)embed() { echo "const unsigned char page_$$1[] = {"; shift; \
	  cat "$$@" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; echo '0 };'; }; \
	(cd $(srcdir) && embed body viz/page/body.html && embed style viz/page/style.css && \
	  embed script $(page_scripts)) >$@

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
	tests/support/test.h

# Tests that call the library: unit and property tests.
tests_run_unit_SOURCES = $(test_support) \
	tests/unit/algsimp.c \
	tests/unit/all_reduce_simplifier.c \
	tests/unit/call_graph.c \
	tests/unit/call_inliner.c \
	tests/unit/check.c \
	tests/unit/check_property.c \
	tests/unit/child.c \
	tests/unit/collective.c \
	tests/unit/commands.c \
	tests/unit/concat_property.c \
	tests/unit/constant_folding.c \
	tests/unit/corner_values.c \
	tests/unit/cost.c \
	tests/unit/cse.c \
	tests/unit/cut.c \
	tests/unit/dce.c \
	tests/unit/diff.c \
	tests/unit/diff_property.c \
	tests/unit/eval_kernels.c \
	tests/unit/eval_machine.c \
	tests/unit/first_nan.c \
	tests/unit/history.c \
	tests/unit/history_disk.c \
	tests/unit/history_faults.c \
	tests/unit/history_format.c \
	tests/unit/history_property.c \
	tests/unit/infer.c \
	tests/unit/journal.c \
	tests/unit/layout_random.c \
	tests/unit/line.c \
	tests/unit/literal.c \
	tests/unit/loops.c \
	tests/unit/match_certainty.c \
	tests/unit/memory.c \
	tests/unit/npy.c \
	tests/unit/pipeline.c \
	tests/unit/pipeline_property.c \
	tests/unit/read.c \
	tests/unit/replication.c \
	tests/unit/shape.c \
	tests/unit/sharding.c \
	tests/unit/strip.c \
	tests/unit/trip_count.c \
	tests/unit/tuple_simplifier.c \
	tests/unit/verify.c \
	tests/unit/viz_render.c \
	tests/unit/viz_scene.c

# A program looks for hlosh-draw in its own folder.
EXTRA_tests_run_unit_DEPENDENCIES = tests/hlosh-draw
MOSTLYCLEANFILES += tests/hlosh-draw
tests/hlosh-draw: hlosh-draw
	$(AM_V_GEN)$(MKDIR_P) tests && ln -sf ../hlosh-draw $@

# Tests that run ./hlosh: transcripts, the command line and the terminal.
tests_run_shell_SOURCES = $(test_support) \
	tests/shell/browser.c \
	tests/shell/browser.h \
	tests/shell/command_line.c \
	tests/shell/dialogue.c \
	tests/shell/dialogue.h \
	tests/shell/draw.c \
	tests/shell/files.c \
	tests/shell/history.c \
	tests/shell/installed_files.c \
	tests/shell/replication_property.c \
	tests/shell/report.c \
	tests/shell/run.c \
	tests/shell/run.h \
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
	tests/bench/measure.h

bench: $(bin_PROGRAMS) tests/run-bench
	tests/run-bench ./hlosh $(BENCH)

# They need Clang; docs/testing.md has the commands.
fuzzers = tests/run-fuzz-module tests/run-fuzz-line tests/run-fuzz-history
EXTRA_PROGRAMS += $(fuzzers)
tests_run_fuzz_module_SOURCES = tests/fuzz/module.c tests/fuzz/fuzz.h
tests_run_fuzz_line_SOURCES = tests/fuzz/line.c
tests_run_fuzz_history_SOURCES = tests/fuzz/history.c
fuzzers:
	$(MAKE) $(AM_MAKEFLAGS) LDFLAGS='$(LDFLAGS) -fsanitize=fuzzer' $(fuzzers)

EXTRA_DIST = $(page_sources) $(manual) NEWS bootstrap tests/transcripts tests/data

dist_man_MANS = docs/hlosh.1
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = repl/completion/hlosh.bash
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = repl/completion/_hlosh

# Installed as a tree, so that the pages' links and the paths in their transcripts hold.
manual = README.md docs examples
manual_files = $$(cd $(srcdir) && find $(manual) -type f ! -name hlosh.1)

install-data-local:
	for file in $(manual_files); do \
	  $(MKDIR_P) "$(DESTDIR)$(docdir)/$$(dirname $$file)" && \
	  $(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(docdir)/$$file" || exit 1; \
	done

uninstall-local:
	for file in $(manual_files); do rm -f "$(DESTDIR)$(docdir)/$$file"; done

installcheck-local:
	cd "$(DESTDIR)$(docdir)" && "$(DESTDIR)$(bindir)/hlosh" examples/train_step.hlo examples/tour.hlorc > /dev/null
	"$(DESTDIR)$(bindir)/hlosh" "$(DESTDIR)$(docdir)/examples/train_step.hlo" -c ':dot -o installed.png' > /dev/null
	grep -q IEND installed.png && rm installed.png

# The variable lets us add a prerequisite without replacing automake's rule.
suite_log = $(TEST_SUITE_LOG)
$(suite_log): check-count
check-count: $(TEST_LOGS)
	@awk '/^:test-result: PASS/ {p++} /^:test-result: (FAIL|ERROR|XPASS)/ {f++} \
	  END {printf "%d passed, %d failed\n", p, f}' $(TEST_LOGS:.log=.trs)

.PHONY: fuzzers bench check-count
