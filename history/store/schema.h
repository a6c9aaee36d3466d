/* The history's file format. Every later release must open every earlier version whole. */
#ifndef HLOSH_HISTORY_STORE_SCHEMA_H
#define HLOSH_HISTORY_STORE_SCHEMA_H

enum {
	HISTORY_APPLICATION_ID = 0x484c4f48, /* "HLOH" */
	HISTORY_FORMAT = 1,
};

/* The statements that make the tables. */
extern const char history_schema[];

#endif
