AM_CPPFLAGS = -I$(top_srcdir) -D_GNU_SOURCE $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra
ARFLAGS = cr
LDADD = libhlosh.a $(DEPS_LIBS) -lm

bin_PROGRAMS = hlosh hlosh-draw
noinst_LIBRARIES = libhlosh.a
libhlosh_a_SOURCES =

include ir/local.mk
include passes/local.mk
include history/local.mk
include viz/local.mk
include repl/local.mk
include tests/local.mk

EXTRA_DIST = $(page_sources) $(python_sources) tests/python viz/page/types.d.ts $(manual) NEWS bootstrap tests/transcripts tests/data

dist_man_MANS = docs/hlosh.1
# Installed as a tree, so that the pages' links and the paths in their transcripts hold.
manual = README.md docs examples
manual_files = $$(cd $(srcdir) && find $(manual) -type f ! -name hlosh.1 ! -name draw)

install-data-local:
	for file in $(manual_files); do \
	  $(MKDIR_P) "$(DESTDIR)$(docdir)/$$(dirname $$file)" && \
	  $(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(docdir)/$$file" || exit 1; \
	done

uninstall-local:
	for file in $(manual_files); do rm -f "$(DESTDIR)$(docdir)/$$file"; done

installcheck-local:
	cd "$(DESTDIR)$(docdir)" && "$(DESTDIR)$(bindir)/hlosh" examples/tour.hlorc > /dev/null
	"$(DESTDIR)$(bindir)/hlosh" "$(DESTDIR)$(docdir)/examples/sgd/dump" -c ':dot -o installed.png' > /dev/null
	grep -q IEND installed.png && rm installed.png

# The variable lets us add a prerequisite without replacing automake's rule.
suite_log = $(TEST_SUITE_LOG)
$(suite_log): check-count
check-count: $(TEST_LOGS)
	@awk '/^:test-result: PASS/ {p++} /^:test-result: (FAIL|ERROR|XPASS)/ {f++} \
	  END {printf "%d passed, %d failed\n", p, f}' $(TEST_LOGS:.log=.trs)

.PHONY: fuzzers bench check-count
