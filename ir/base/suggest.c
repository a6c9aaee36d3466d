#include "ir/base/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_COMPARED = 200 };

static bool
alike(char a, char b)
{
	return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Edit distance, where swapping two neighbours is one edit. */
static size_t
distance(const char *a, size_t n, const char *b, size_t m)
{
	size_t rows[3][LONGEST_COMPARED + 1];
	for (size_t j = 0; j <= m; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= n; i++) {
		size_t *row = rows[i % 3];
		const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
		row[0] = i;
		for (size_t j = 1; j <= m; j++) {
			row[j] =
			    MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !alike(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], two_above[j - 2] + 1);
		}
	}
	return rows[n % 3][m];
}

void
suggestion_consider(Suggestion *suggestion, const char *candidate)
{
	size_t n = strlen(suggestion->typed), m = strlen(candidate);
	size_t allowed = suggestion->best ? suggestion->distance : CLAMP(n / 3, 1, 3) + 1;
	if (MAX(n, m) > LONGEST_COMPARED || MAX(n, m) - MIN(n, m) >= allowed)
		return;
	size_t edits = distance(suggestion->typed, n, candidate, m);
	if (edits < allowed && edits < MAX(n, m)) {
		suggestion->best = candidate;
		suggestion->distance = edits;
	}
}

char *
suggestion_text(const Suggestion *suggestion, const char *prefix, const char *otherwise)
{
	if (!suggestion->best)
		return g_strdup(otherwise);
	return g_strdup_printf("did you mean '%s%s'?", prefix, suggestion->best);
}
