// The tab of any command that has one. Its groupings are those of its --by.
import { buildAnswer } from "./blocks.js";
import { choices, element } from "./dom.js";
import { leadsTo } from "./place.js";
import { ask } from "./server.js";

/** @param {Question} question @returns {View} */
export function questionView({ name, groupings }) {
	return {
		keys: ["by", "key", "at", "rows"],
		async build({ by, key, at, rows }) {
			const options = Object.entries({ "--by": by, "--open": key, "--at": at }).flatMap(([option, value]) => (value ? [option, value] : []));
			const answer = await ask([name, ...options], { rows });
			const grouping = choices("by", groupings.map((each, i) => [each, { by: i ? each : "", key: "", rows: "" }, i ? each === by : !by]));
			const narrowed = [
				key ? leadsTo(element("a", "chip", `only ${key} ✕`), { key: "" }) : "",
				at ? leadsTo(element("a", "chip", `at position ${at} ✕`), { at: "", key: "" }) : "",
			];
			return element("div", "scrolling", groupings.length ? element("div", "tools", grouping, ...narrowed) : "", buildAnswer(answer));
		},
	};
}
