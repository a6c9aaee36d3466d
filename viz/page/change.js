// Before and after: of the last step, of a revision, or of any two.
import { buildAnswer } from "./blocks.js";
import { choices, element, menu } from "./dom.js";
import { stage } from "./drawing.js";
import { colourMenu, drawingOf } from "./graph.js";
import { go, toLink } from "./place.js";
import { ask, report, shownRevision, state } from "./server.js";

/** @param {Place} place */
function revisionMenus({ from, to }) {
	const all = state.revisions.map(({ number, pass }) => /** @type {[string, string]} */ ([String(number), `${number} · ${pass}`]));
	const isStep = state.step && shownRevision() === state.current;
	return element("span", "labelled",
		element("span", "faint", "from"), menu("From", [["", isStep ? "the step before" : "its parent"], ...all], from ?? "", (value) => go({ from: value, ...(value ? {} : { to: "" }) })),
		element("span", "faint", "to"), menu("To", [["", "the revision shown"], ...all], to ?? "", (value) => go({ to: value, from: from ?? String(shownRevision()) })));
}

/** A node that cannot be asked about stands for its match on the other side. @param {GraphNode} node */
function chooseSide(node) {
	const link = node.link ?? stage.drawing?.graph.nodes.find((other) => other.index === node.index && other.link)?.link;
	if (link) go(toLink(link));
}

/** @type {import("./drawing.js").Drawing | undefined} */
let pendingChange;

/** @type {View} */
export const changeView = {
	keys: ["from", "to", "form", "color"],
	async build(place) {
		const { from, to, form } = place;
		const sides = from ? [from, ...(to ? [to] : [])] : [];
		const forms = choices("as", [["graphs", { form: "" }, !form], ["a list", { form: "list" }, form === "list"], ...(report ? [] : [/** @type {Choice} */ (["text", { form: "text" }, form === "text"])])]);
		const tools = element("div", "tools", report ? "" : revisionMenus(place), forms, form || report ? "" : colourMenu(place));
		pendingChange = undefined;
		if (form) return element("div", "scrolling", tools, buildAnswer(await ask(["diff", ...sides, ...(form === "text" ? ["--text"] : [])])));
		const { drawing, problem } = await drawingOf(["dot", ...sides, "--diff"], report ? undefined : place.color, { choose: chooseSide });
		pendingChange = drawing;
		return element("div", "filling", tools, problem?.error ? buildAnswer(problem) : "", drawing?.element ?? "");
	},
	shown() {
		pendingChange?.mount();
		pendingChange?.paint();
	},
};
