/* Findings about padding, and about kernels that are far from the device's limit. */
#include "repl/model/device/padding.h"
#include "repl/model/findings/topics.h"
#include "repl/model/time/time.h"

static void
find_padding(Findings *all)
{
	GError *cause = NULL;
	g_auto(PaddingAnswer) answer = { 0 };
	if (!ask_padding(all->view, (Groups){ 0 }, &answer, &cause)) {
		findings_pass_over(all, FINDING_PADDING, FINDING_PADDING, cause);
		return;
	}
	for (guint i = 0; i < answer.rows->rows->len; i++) {
		const Row *row = table_row(answer.rows, i);
		double wasted = row->cells[PADDING_WASTED].figure, data = row->cells[PADDING_DATA].figure;
		if (wasted >= data / 2)
			findings_add(all,
			             (Finding){ FINDING_PADDING,
			                        hlo_intern_printf("%s of data takes %s, since %s",
			                                          words_size(data).text,
			                                          words_size(data + wasted).text,
			                                          row->cells[PADDING_BLAME].text),
			                        ":padding", row->argument, IN_BYTES, wasted,
			                        .share = wasted / (double)answer.peak },
			             row->instr);
	}
}

static void
find_slow_kernels(Findings *all)
{
	DevicePeaks peaks = view_device(all->view).peaks;
	g_auto(TimeAnswer) answer = { 0 };
	if (!view_timing(all->view))
		all->unsought[FINDING_SLOW] = "that takes a :profile";
	else if (peaks.flops == 0 || peaks.bytes == 0)
		all->unsought[FINDING_SLOW] = "that takes the device's peaks, from :set device";
	if (all->unsought[FINDING_SLOW] || !ask_time(all->view, (Groups){ 0 }, true, &answer, NULL))
		return;
	for (guint i = 0; i < answer.rows->rows->len; i++) {
		const Row *row = table_row(answer.rows, i);
		double gain = row->cells[TIME_GAIN].figure, time = row->cells[TIME_STEP].figure;
		if (gain > 0.7 * time)
			findings_add(
			    all,
			    (Finding){ FINDING_SLOW,
			               hlo_intern_printf("%s reaches only %s of the device's limit", row->key,
			                                 words_share(1 - gain / time).text),
			               command_on(":show", row->instr), NULL, IN_PICOSECONDS, gain,
			               .share = gain / answer.timing->sum },
			    row->instr);
	}
}

void
find_on_device(Findings *all)
{
	find_padding(all);
	find_slow_kernels(all);
}
