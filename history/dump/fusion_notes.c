#include "history/dump/fusion_notes.h"

#include "ir/graph/label.h"
#include "ir/text/read.h"

/* The CPU's page of frames, and the GPU's steps, of which a producer's last counts. */
static const char cpu_pattern[] = "\"Not fusing \\|([^|]*)\\| into \\|([^|]*)\\| as (.*?)(?: ; [^\"]*)?\", ",
                  gpu_pattern[] = "producer_name: \"([^\"]*)\"\\s*(?:reason: \"(.*)\"|(?:consumer_names: "
                                  ".*\\s*)*us_fused: (\\S+)\\s*us_unfused: (\\S+)|consumer_name: )";

static void
add_note(json_t *notes, const char *producer, const char *consumer, const char *words)
{
	if (!json_object_get(notes, producer))
		json_object_set_new(notes, producer, json_array());
	json_array_append_new(
	    json_object_get(notes, producer),
	    json_pack("{s:o, s:o}", "consumer", json_of_text(consumer), "words", json_of_text(words)));
}

static void
add_gpu_note(json_t *notes, char **fields)
{
	json_object_del(notes, fields[1]);
	if (fields[2] && *fields[2])
		add_note(notes, fields[1], NULL, fields[2]);
	else if (fields[2] && fields[3] && fields[4] &&
	         g_ascii_strtod(fields[3], NULL) >= g_ascii_strtod(fields[4], NULL))
		add_note(notes, fields[1], NULL,
		         hlo_intern_printf("us_fused: %s, us_unfused: %s", fields[3], fields[4]));
}

void
attach_fusion_notes(History *history, const Revision *revision, const DumpModule *dump)
{
	const GPtrArray *paths = dump->side_files;
	json_auto_t *notes = NULL;
	for (guint i = 0; i < paths->len; i++) {
		bool is_gpu = strstr(paths->pdata[i], ".priority_fusion_dump.");
		g_autoptr(GBytes) text = is_gpu || strstr(paths->pdata[i], "._fusion.html")
		                             ? dump_file_bytes(dump, paths->pdata[i], NULL)
		                             : NULL;
		if (!text)
			continue;
		notes = notes ? notes : json_object();
		g_autoptr(GRegex) pattern =
		    g_regex_new(is_gpu ? gpu_pattern : cpu_pattern, G_REGEX_RAW, 0, NULL);
		g_autoptr(GMatchInfo) match = NULL;
		for (g_regex_match(pattern, g_bytes_get_data(text, NULL), 0, &match);
		     g_match_info_matches(match); g_match_info_next(match, NULL)) {
			g_auto(GStrv) fields = g_match_info_fetch_all(match);
			if (is_gpu)
				add_gpu_note(notes, fields);
			else
				add_note(notes, fields[1], fields[2], fields[3]);
		}
	}
	char *text = notes ? json_dumps(notes, JSON_COMPACT) : NULL;
	g_autoptr(GBytes) bytes = text ? g_bytes_new_with_free_func(text, strlen(text), free, text) : NULL;
	if (bytes)
		history_attach(history, revision, ATTACHED_FUSION, "", bytes);
}

const char *
find_fusion_note(History *history, const Revision *revision, const char *producer, const GPtrArray *consumers,
                 bool *any)
{
	g_autoptr(GBytes) text =
	    history_attachment(history, revision_origin(revision), ATTACHED_FUSION, "", NULL);
	json_auto_t *notes = text ? json_loads(g_bytes_get_data(text, NULL), 0, NULL) : NULL;
	const json_t *list = json_object_get(notes, producer);
	*any = notes != NULL;
	for (size_t i = json_array_size(list); i-- > 0;) {
		const char *consumer =
		               json_string_value(json_object_get(json_array_get(list, i), "consumer")),
		           *words = json_string_value(json_object_get(json_array_get(list, i), "words"));
		if (words && (!consumer || g_ptr_array_find_with_equal_func((GPtrArray *)consumers, consumer,
		                                                            g_str_equal, NULL)))
			return hlo_intern_string(hlo_text(words));
	}
	return NULL;
}
