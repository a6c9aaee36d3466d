libhlosh_a_SOURCES += \
	viz/build.c \
	viz/change.c \
	viz/curve.c \
	viz/curve.h \
	viz/dot.c \
	viz/dot.h \
	viz/dot_text.c \
	viz/node.h \
	viz/node_paint.c \
	viz/node_text.c \
	viz/page.c \
	viz/page.h \
	viz/picture.c \
	viz/picture.h \
	viz/render.c \
	viz/render.h \
	viz/scene.c \
	viz/scene.h \
	viz/selection.c \
	viz/selection.h \
	viz/stack.c \
	viz/text_graph.c \
	viz/text_graph.h

# Only hlosh-draw links Graphviz, and it does not link readline: their licences clash.
hlosh_draw_CPPFLAGS = -I$(top_srcdir) -D_GNU_SOURCE $(DRAW_CFLAGS)
hlosh_draw_LDADD = $(DRAW_LIBS)
hlosh_draw_SOURCES = \
	viz/draw/graph.c \
	viz/draw/graph.h \
	viz/draw/main.c \
	viz/draw/panels.c

# The page is built into the binary. Its modules are joined into one script, each after those that it imports.
page_scripts = \
	viz/page/place.js \
	viz/page/dom.js \
	viz/page/flames.js \
	viz/page/server.js \
	viz/page/table.js \
	viz/page/curve.js \
	viz/page/blocks.js \
	viz/page/camera.js \
	viz/page/drawing.js \
	viz/page/graph.js \
	viz/page/change.js \
	viz/page/model.js \
	viz/page/history.js \
	viz/page/question.js \
	viz/page/panel.js \
	viz/page/search.js \
	viz/page/header.js \
	viz/page/keys.js \
	viz/page/main.js
page_sources = viz/page/body.html viz/page/style.css $(page_scripts)
nodist_libhlosh_a_SOURCES = page-text.c
MOSTLYCLEANFILES = page-text.c
page-text.c: $(page_sources)
	$(AM_V_GEN)embed() { echo "const unsigned char page_$$1[] = {"; shift; \
	  sed -e '/^import /d' -e 's/^export //' "$$@" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; echo '0 };'; }; \
	(cd $(srcdir) && embed body viz/page/body.html && embed style viz/page/style.css && \
	  embed script $(page_scripts)) >$@
