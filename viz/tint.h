/* The palette. The hues are Okabe and Ito's, which stay apart under colour blindness. */
#ifndef HLOSH_VIZ_TINT_H
#define HLOSH_VIZ_TINT_H

/* In the order of a legend. */
typedef enum {
	TINT_NONE,
	TINT_BLUE,
	TINT_ORANGE,
	TINT_GREEN,
	TINT_PURPLE,
	TINT_YELLOW,
	TINT_RED,
	TINT_HEAT_1, /* a scale, from little to much */
	TINT_HEAT_2,
	TINT_HEAT_3,
	TINT_HEAT_4,
	TINT_GREY,
	TINT_COUNT,
} Tint;

typedef struct {
	const char *fill, *stroke;
} TintColours;

extern const TintColours tint_colours[TINT_COUNT];

#define COLOUR_INK "#1f2933"
#define COLOUR_FAINT "#5f6b7a"
#define COLOUR_EDGE "#97a1ad"
#define COLOUR_RULE "#d5dae1"
#define COLOUR_PANEL "#f6f8fa"

#endif
