// The graph of one revision: a whole computation, a neighbourhood, or the chain of a "why".
import { blockOf, buildAnswer } from "./blocks.js";
import { button, choices, element, menu } from "./dom.js";
import { Drawing, stage } from "./drawing.js";
import { currentPlace, go, shortName, toLink } from "./place.js";
import { ask, report, state } from "./server.js";

const USUAL_RADIUS = 3;

/** @param {Place} place */
function graphWords({ focus, radius, open, why }) {
	if (why && focus) return ["dot", "--why", focus, ...(why === "copy" ? [] : ["--color", why])];
	return ["dot", ...(focus ? [focus] : []), ...(focus && radius ? ["--radius", radius] : []), ...(open ? ["--open", open] : [])];
}

/** Recolours where it can, so that no node moves. @param {string[]} words @param {string | undefined} colour @param {Drawing["actions"]} actions */
export async function drawingOf(words, colour, actions) {
	const [answer, colours] = await Promise.all([ask(words), colour ? ask([...words, "--color", colour, "--undrawn"]) : null]);
	const graph = blockOf(answer, "graph");
	if (!graph) return { problem: answer };
	const drawing = new Drawing(graph, actions);
	const recoloured = colours && blockOf(colours, "graph");
	if (!recoloured) return { drawing, problem: colours };
	if (drawing.recolour(recoloured)) return { drawing };
	return { drawing: new Drawing(blockOf(await ask([...words, "--color", colour ?? ""]), "graph") ?? graph, actions) };
}

/** @param {Place} place */
export function colourMenu(place) {
	const options = ["", ...state.overlays].map((name) => /** @type {[string, string]} */ ([name, name || "plain"]));
	return element("label", "labelled", element("span", "faint", "colour"), menu("Colour", options, place.color ?? "", (color) => go({ color })));
}

/** @param {number} change */
export function widen(change) {
	const { focus, sel, radius } = currentPlace();
	if (focus || sel) go({ focus: focus ?? sel, why: "", radius: String(Math.max(Number(radius ?? USUAL_RADIUS) + change, 0)) });
}

/** @param {GraphNode} node */
function toggleBodies({ link, is_open }) {
	if (!link) return;
	const others = (currentPlace().open ?? "").split(",").filter((name) => name && name !== link.to);
	go({ ...toLink(link), open: (is_open ? others : [...others, link.to]).join(",") });
}

/** @param {GraphNode} node */
function chooseNode({ link, stub }) {
	const { focus, why } = currentPlace();
	if (!link) return;
	const moves = !link.revision && !report && (stub || (focus && !why && !currentPlace().open));
	go({ ...toLink(link), ...(moves ? { focus: link.to, why: "" } : {}) });
}

/** @param {Place} place */
function graphTools(place) {
	const { focus, why } = place;
	const around = () => currentPlace().sel && go({ focus: currentPlace().sel, why: "" });
	const extent = choices("show", [["the whole", { focus: "", why: "", radius: "" }, !focus]]);
	const near = button(focus ? `${why ? "why" : "around"} ${shortName(focus)}` : "around the selection", around, "Draw what lies around the selected instruction (Enter)");
	near.ariaCurrent = String(Boolean(focus));
	extent.lastElementChild?.append(near);
	const radius = element("span", "switch", button("narrower", focus && !report ? () => widen(-1) : null, "["), button("wider", focus && !report ? () => widen(1) : null, "]"));
	return element("div", "tools", extent, radius, why ? "" : colourMenu(place));
}

/** @type {Drawing | undefined} */
let pendingGraph;

/** @type {View} */
export const graphView = {
	keys: ["focus", "radius", "open", "color", "why"],
	async build(place) {
		const actions = { choose: chooseNode, toggle: report ? undefined : toggleBodies };
		let { drawing, problem } = await drawingOf(graphWords(place), place.why ? undefined : place.color, actions);
		// A pass may have removed the instruction that was in the middle.
		if (!drawing && place.focus) ({ drawing } = await drawingOf(["dot"], place.color, actions));
		pendingGraph = drawing;
		return element("div", "filling", graphTools(place), problem?.error ? buildAnswer(problem) : "", drawing?.element ?? "");
	},
	shown() {
		pendingGraph?.mount();
		pendingGraph?.paint();
	},
	selected({ sel, of, focus }, isNew) {
		const chosen = stage.drawing?.chosen();
		if (chosen && !isNew) stage.drawing?.camera?.centre(chosen.box);
		if (!chosen && sel && !of && sel !== focus && !(isNew && focus)) go({ focus: sel, why: "" }, true);
	},
};
