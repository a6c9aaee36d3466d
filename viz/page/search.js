// The matches of :find's filters, in every computation.
import { buildAnswer } from "./blocks.js";
import { button, byId, element, refill } from "./dom.js";
import { stage } from "./drawing.js";
import { currentPlace, go } from "./place.js";
import { ask, heldAnswers, report } from "./server.js";

const MOST_HELD_MATCHES = 200;

/** A report cannot run a filter. It looks for the text in the instructions that it holds. @param {string} text @returns {Promise<Answer>} */
async function searchHeld(text) {
	const lines = Object.entries(await heldAnswers()).flatMap(([question, { blocks }]) => {
		const holds = question.startsWith("show\n") && blocks.some((block) => block.kind === "line" && block.runs.map((run) => run.text).join("").includes(text));
		return holds ? [blocks[0]] : [];
	});
	const note = `${lines.length} of the instructions in this report have that text; filters need :inspect`;
	return { blocks: [...lines.slice(0, MOST_HELD_MATCHES), { kind: "line", runs: [{ text: note, style: "faint" }] }] };
}

/** A bare word stands for any name that holds it. @param {string} text */
function filtersOf(text) {
	return /^%?[\w.-]+$/.test(text) && !report ? `name=*${text.replace("%", "")}*` : text;
}

function matchNames() {
	return [.../** @type {NodeListOf<HTMLElement>} */ (byId("matches").querySelectorAll("[data-to]"))].map((line) => line.dataset.to ?? "");
}

/** @param {number} step */
export function nextMatch(step) {
	const names = matchNames();
	const at = names.indexOf(currentPlace().sel ?? "");
	if (names.length) go({ sel: names[at < 0 && step < 0 ? names.length - 1 : (at + step + names.length) % names.length], of: "" });
}

/** @param {Place} place @param {() => boolean} isWanted */
export async function showMatches({ q, rows }, isWanted) {
	const input = /** @type {HTMLInputElement} */ (byId("search"));
	if (document.activeElement !== input) input.value = q ?? "";
	const found = q ? await ask(["find", filtersOf(q)], { rows }) : { blocks: [] };
	const answer = q && found.missing ? await searchHeld(q) : found;
	if (!isWanted()) return;
	const steps = element("span", "switch", button("previous", () => nextMatch(-1), "N"), button("next", () => nextMatch(1), "n"));
	const close = Object.assign(button("✕", () => go({ q: "" })), { ariaLabel: "Close the matches" });
	const list = buildAnswer(answer);
	list.addEventListener("click", ({ target }) => {
		const sel = target instanceof HTMLElement && !(target instanceof HTMLAnchorElement) && target.closest("p")?.dataset.to;
		if (sel) go({ sel, of: "" });
	});
	byId("matches").hidden = !q;
	refill(byId("matches"), element("div", "title", element("h2", "", "Matches"), steps, close), list);
	stage.found = new Set(matchNames());
	stage.drawing?.mark();
}
