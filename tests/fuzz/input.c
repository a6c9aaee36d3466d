/* Any bytes, as `:load` and `:explain` take them: an archive, a proto or a paste. A fragment goes on through
 * the analyses that take one. */
#include "history/dump/dump.h"
#include "ir/paste/census.h"
#include "ir/paste/paste.h"
#include "ir/proto/proto.h"
#include "ir/text/read.h"
#include "ir/verify/verify.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/kernels.h"
#include "passes/timing/timing.h"
#include "repl/model/messages/messages.h"
#include "tests/fuzz/fuzz.h"

static void
read_text(GBytes *text)
{
	InstrCounts counts;
	hlo_count_lines(hlo_text_of(text), &counts);
	G_GNUC_UNUSED g_autoptr(GPtrArray) messages = read_messages(hlo_text_of(text).at, "fuzz", NULL);
	g_auto(PasteReport) report = { 0 };
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) modules = hlo_find_modules(text, "fuzz", &report, &error);
	g_assert((modules == NULL) == (error != NULL));
	for (guint i = 0; modules && i < modules->len; i++) {
		HloModule *module = modules->pdata[i];
		G_GNUC_UNUSED g_autoptr(HloModule) stored = hlo_read_module(module->source, "stored", &error);
		g_assert_no_error(error);
		G_GNUC_UNUSED g_autoptr(GArray) faults = hlo_verify(module, HLO_VERIFY_BASICS, NULL),
		                                copies = copies_ranked(module);
		G_GNUC_UNUSED g_autoptr(Costs) costs = costs_new(module, NULL, NULL);
		g_autoptr(GPtrArray) kernels = launches_in_order(module);
		for (guint k = 0; k < kernels->len; k++)
			kernel_kind(kernels->pdata[k]);
	}
}

static void
read_profile(GBytes *bytes)
{
	g_autoptr(Profile) profile = profile_read(bytes, "fuzz", NULL);
	if (!profile)
		return;
	const ProfiledProgram *program = profile->programs->pdata[0];
	g_auto(HloProtoModule) proto = { 0 };
	g_autoptr(GBytes) plain =
	    hlo_bytes_of(hlo_text("HloModule m\nENTRY e { x = f32[] parameter(0)\n y = f32[] sine(x) }"));
	g_autoptr(HloModule) module = hlo_read_module(
	    hlo_read_proto(program->proto, "fuzz", &proto, NULL) ? proto.text : plain, "fuzz", NULL);
	g_autoptr(Costs) costs = module ? costs_new(module, NULL, NULL) : NULL;
	json_auto_t *summary = costs ? timing_summarize(profile, program, module) : NULL;
	g_assert(summary || !costs);
	if (summary) {
		timing_check_match(program, module, module, NULL);
		timing_free(timing_read(summary, module, costs));
	}
}

static void
read_content(GBytes *bytes)
{
	g_auto(HloProtoModule) proto = { 0 };
	g_auto(HloSnapshot) snapshot = { 0 };
	if (profile_is_xspace(hlo_text_of(bytes)) || profile_is_trace(hlo_text_of(bytes))) {
		read_profile(bytes);
	} else if (!hlo_is_proto(hlo_text_of(bytes))) {
		read_text(bytes);
	} else if (hlo_read_proto(hlo_text_of(bytes), "fuzz", &proto, NULL)) {
		G_GNUC_UNUSED g_autoptr(GPtrArray) modules = hlo_read_modules(proto.text, "fuzz", NULL);
		hlo_read_snapshot(hlo_text_of(bytes), "fuzz", &snapshot, NULL);
	}
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) raw = hlo_bytes_of((HloText){ (const char *)data, size });
	if (archive_is_one(hlo_text_of(raw))) {
		g_autoptr(DumpArchive) archive = archive_load(hlo_text_of(raw), "fuzz", NULL);
		G_GNUC_UNUSED g_autoptr(GPtrArray) dumps = archive ? dump_scan_archive(archive) : NULL;
		return 0;
	}
	g_autoptr(GBytes) bytes = hlo_gunzip(raw, "fuzz", NULL);
	if (bytes)
		read_content(bytes);
	return 0;
}
