// Any answer as elements. A question that hlosh gains needs no code here, unless it brings a new kind of block.
import { buildCurve } from "./curve.js";
import { button, element } from "./dom.js";
import { buildFlames } from "./flames.js";
import { currentPlace, go, leadsTo, toLink, toTab } from "./place.js";
import { act, report } from "./server.js";
import { buildTable } from "./table.js";

/** @param {LineBlock} line @param {string} asked */
function buildLine(line, asked) {
	// An indent becomes padding, so that it also holds where a long line wraps.
	const start = line.runs.findIndex((run) => run.text.trim());
	const indent = line.code || start < 0 ? 0 : line.runs.map((run) => run.text).join("").search(/\S/);
	const shown = line.code && !line.about ? line.runs : line.runs.slice(start).map((run, i) => (i ? run : { ...run, text: run.text.trimStart() }));
	const runs = shown.map(({ text, style, link }) => (link ? leadsTo(element("a", style ?? "", text), toLink(link, asked)) : element("span", style ?? "", text)));
	if (line.about && !line.code && !line.runs.some((run) => run.link?.to === line.about?.to)) runs.push(leadsTo(element("a", "aside", "show"), toLink(line.about, asked)));
	if (line.change) runs.push(leadsTo(element("a", "aside", "see the change"), { ...toTab("change"), rev: String(line.change), from: "", to: "" }));
	const made = line.label === undefined
		? element("p", line.code ? "code" : "", ...runs)
		: element("p", "row", element("span", "faint", line.label), element("span", "", ...runs));
	if (indent && line.label === undefined) made.style.paddingLeft = `${0.45 * indent}em`;
	if (line.about && !line.about.revision) made.dataset.to = line.about.to;
	return made;
}

/** @param {Block} block @param {string} asked @returns {HTMLElement | string} */
function buildBlock(block, asked) {
	if (block.kind === "line") return buildLine(block, asked);
	if (block.kind === "table") return buildTable(block, asked);
	if (block.kind === "curve") return buildCurve(block);
	if (block.kind === "flames") return buildFlames(block);
	if (block.kind === "remedy") return element("p", "remedy", button("Try it", () => act("remedy", block.number), "Run these commands in the shell"));
	if (block.kind !== "more" || report) return "";
	return element("p", "", button("Show more", () => go({ rows: String(Math.min(4 * Number(currentPlace().rows ?? 50), 5000)) }, true)));
}

/** @param {Answer} answer @param {string} asked Its revision, unless that is the one shown. */
export function buildAnswer(answer, asked = "") {
	const made = element("div", "answer");
	for (const block of answer.blocks) made.append(buildBlock(block, asked));
	if (answer.error) made.append(element("p", answer.missing ? "empty" : "error", answer.error));
	return made;
}

/** @template {Block["kind"]} Kind @param {Answer} answer @param {Kind} kind */
export function blockOf(answer, kind) {
	return /** @type {Extract<Block, { kind: Kind }> | undefined} */ (answer.blocks.find((block) => block.kind === kind));
}
