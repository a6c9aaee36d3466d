#include "history/store/schema.h"

/* docs/history.md explains each column. */
const char history_schema[] =
    "CREATE TABLE modules (\n"
    "  module INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, current INTEGER, used INTEGER);\n"

    "CREATE TABLE snapshots (\n"
    "  snapshot INTEGER PRIMARY KEY, base INTEGER, depth INTEGER NOT NULL, bytes INTEGER NOT NULL,\n"
    "  data BLOB);\n"

    "CREATE TABLE revisions (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, parent INTEGER, kind TEXT NOT NULL,\n"
    "  parent_cursor INTEGER, pass TEXT NOT NULL, inputs TEXT, script TEXT, version TEXT,\n"
    "  path TEXT, line INTEGER, pipeline TEXT, gap TEXT, buffer_bytes INTEGER,\n"
    "  start INTEGER, snapshot INTEGER NOT NULL, checksum INTEGER,\n"
    "  instructions INTEGER, computations INTEGER, copies INTEGER, collectives INTEGER,\n"
    "  steps INTEGER, cursor INTEGER, step_from INTEGER, redo INTEGER, aborted INTEGER,\n"
    "  made_at TEXT DEFAULT CURRENT_TIMESTAMP,\n"
    "  PRIMARY KEY (module, revision));\n"

    "CREATE TABLE tags (\n"
    "  module INTEGER NOT NULL, name TEXT NOT NULL, revision INTEGER NOT NULL,\n"
    "  PRIMARY KEY (module, name)) WITHOUT ROWID;\n"

    "CREATE TABLE steps (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, step INTEGER NOT NULL,\n"
    "  rule TEXT, reason TEXT, computation TEXT, instruction TEXT,\n"
    "  PRIMARY KEY (module, revision, step)) WITHOUT ROWID;\n"

    "CREATE TABLE changes (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, step INTEGER, change TEXT NOT NULL,\n"
    "  computation TEXT, instruction TEXT, before TEXT, after TEXT,\n"
    "  origin_computation TEXT, origin TEXT, successor_computation TEXT, successor TEXT);\n"
    "CREATE INDEX changes_by_revision ON changes (module, revision);\n"

    "CREATE TABLE lineage (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, cursor INTEGER NOT NULL, links BLOB NOT NULL,\n"
    "  PRIMARY KEY (module, revision, cursor));\n";
