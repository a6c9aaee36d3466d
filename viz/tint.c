#include "viz/tint.h"

const TintColours tint_colours[TINT_COUNT] = {
	[TINT_NONE] = { "#ffffff", "#aab3be" },   [TINT_BLUE] = { "#d9eaf8", "#0072b2" },
	[TINT_ORANGE] = { "#fddfa6", "#b87700" }, [TINT_GREEN] = { "#cdeee0", "#00805d" },
	[TINT_PURPLE] = { "#f0dbee", "#a4559b" }, [TINT_YELLOW] = { "#fcf6c5", "#8f8200" },
	[TINT_RED] = { "#fbd9cb", "#c84f00" },    [TINT_HEAT_1] = { "#fff6e5", "#d9b678" },
	[TINT_HEAT_2] = { "#fee0b0", "#cf9440" }, [TINT_HEAT_3] = { "#fdbe7c", "#bf6c16" },
	[TINT_HEAT_4] = { "#f7965a", "#9e4206" }, [TINT_GREY] = { "#eceff3", "#aab3be" },
};
