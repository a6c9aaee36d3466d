// All that hlosh knows of the selected instruction: one section for each question that applies to it.
import { buildAnswer } from "./blocks.js";
import { button, byId, element, refill } from "./dom.js";
import { stage } from "./drawing.js";
import { go, leadsTo, shortName, toTab } from "./place.js";
import { ask, report, state } from "./server.js";

/** The sections that the user has opened or closed. Others start open unless they are a "why" other than a copy's. @type {Map<string, boolean>} */
const openSections = new Map();

/** The chains of the open sections light up in the graph. */
function lightChains() {
	const facts = /** @type {NodeListOf<HTMLElement>} */ (byId("panel").querySelectorAll("details.why[open] [data-to]"));
	stage.lit = new Set([...facts].map((fact) => fact.dataset.to));
	stage.drawing?.mark();
}

/** @param {Question} question @param {Answer} answer @param {Place} place */
function buildSection({ name, title }, answer, { sel, of }) {
	const topic = name.startsWith("why ") ? name.slice("why ".length) : "";
	const made = /** @type {HTMLDetailsElement} */ (element("details", topic ? "why" : "", element("summary", "", title), buildAnswer(answer, of)));
	made.open = openSections.get(name) ?? (!topic || topic === "copy");
	if ((topic === "copy" || state.overlays.includes(topic)) && !report && !of) made.append(leadsTo(element("a", "", "Draw the chain"), { ...toTab("graph"), focus: sel, why: topic }));
	made.addEventListener("toggle", () => {
		openSections.set(name, made.open);
		lightChains();
	});
	return made;
}

/** The first section shows at once, and the slower ones join it. @param {Place} place @param {() => boolean} isWanted */
export async function showPanel(place, isWanted) {
	const { sel, of } = place;
	const panel = byId("panel");
	panel.hidden = !sel;
	if (!sel) return lightChains();
	const [first, ...others] = state.panels;
	others.sort((a, b) => Number(b.name === "why copy") - Number(a.name === "why copy"));
	const facts = await ask([first.name, sel], { revision: of });
	if (!isWanted()) return;
	const close = Object.assign(button("✕", () => go({ sel: "", of: "" }), "Close (Esc)"), { ariaLabel: "Close" });
	const inGraph = leadsTo(element("a", "", of ? `see revision ${of}` : "in the graph"), { ...toTab("graph"), focus: sel, why: "", ...(of ? { rev: of, of: "" } : {}) });
	refill(panel, element("div", "title", element("h2", "", shortName(sel)), inGraph, close), buildAnswer(facts, of));
	lightChains();
	for (const question of facts.error ? [] : others) {
		const answer = await ask([question.name, sel], { revision: of });
		if (!isWanted()) return;
		if (!answer.error) panel.append(buildSection(question, answer, place));
		lightChains();
	}
}
