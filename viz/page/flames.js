// The time of a step by scope: each bar is as wide as its time, and its parts hang below it.
import { element, HUES } from "./dom.js";
import { leadsTo } from "./place.js";

const TIME = 0;
const THINNEST_SHARE = 0.002;

/** @param {Box} box @param {number} whole The time of the widest bar. @param {number} hue @returns {HTMLElement} */
function buildFlame(box, whole, hue) {
	const name = box.repeats > 1 ? `${box.name} ×${box.repeats}` : box.name;
	const bar = element("a", `box hue${hue % HUES}`, element("b", "", name), " ", element("span", "", box.texts[TIME]));
	bar.title = `${name}: ${box.texts[TIME]}, ${((100 * box.figures[TIME]) / whole).toFixed(1)}%`;
	if (box.filter) leadsTo(bar, { q: box.filter });
	const shown = box.parts.filter((part) => part.figures[TIME] > THINNEST_SHARE * whole);
	const parts = shown.map((part, i) => {
		const made = buildFlame(part, whole, shown.length > 1 && !hue ? i + 1 : hue);
		made.style.width = `${(100 * part.figures[TIME]) / box.figures[TIME]}%`;
		return made;
	});
	return element("div", "flame", bar, element("div", "below", ...parts));
}

/** @param {FlamesBlock} block */
export function buildFlames({ root }) {
	return element("div", "flames", buildFlame(root, root.figures[TIME], 0));
}
