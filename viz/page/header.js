// The module, the revision, and the buttons that move the shell.
import { button, byId, element, formatNumber, menu, refill } from "./dom.js";
import { goToRevision } from "./history.js";
import { go } from "./place.js";
import { act, report, shownRevision, state } from "./server.js";

let chosenPass = "";

/** The parent, or the latest child. @param {number} direction */
export function neighbourRevision(direction) {
	const shown = shownRevision();
	return direction < 0 ? state.revisions[shown - 1]?.parent : state.revisions.findLast(({ parent }) => parent === shown)?.number;
}

export function stepPass() {
	return state.step ? act("step") : act("step", chosenPass || state.passes[0]);
}

function stepControls() {
	const { step, passes } = state;
	const what = step
		? element("span", "faint number", `step ${formatNumber(step.cursor)} of ${formatNumber(step.total)}`)
		: menu("Pass", passes.map((pass) => [pass, pass]), chosenPass || passes[0], (pass) => (chosenPass = pass));
	const buttons = [button("Back", () => act("back"), ":back (b)"), button("Step", stepPass, ":step (s)"), button("Continue", step ? () => act("continue") : null, ":continue")];
	return element("span", "labelled", what, element("span", "switch", ...buttons));
}

function revisionControls() {
	const shown = state.revisions[shownRevision() - 1];
	const [earlier, later] = [-1, 1].map((direction) => {
		const number = neighbourRevision(direction);
		const made = button(direction < 0 ? "‹" : "›", number ? () => goToRevision(number) : null, direction < 0 ? "," : ".");
		return Object.assign(made, { ariaLabel: direction < 0 ? "Earlier revision" : "Later revision" });
	});
	const name = element("span", "", shown ? `${shown.number} · ${shown.pass}` : "no such revision");
	name.id = "revision";
	return element("span", "labelled revision-name", element("span", "switch", earlier, later), name);
}

function banner() {
	if (report || shownRevision() === state.current) return state.step?.reason ? [state.step.reason] : [];
	return [`You are looking at revision ${shownRevision()}, while the shell is at ${state.current}.`,
		button("Take the shell here", () => goToRevision(shownRevision())), button("Follow the shell", () => go({ rev: "", of: "" }))];
}

export function showHeader() {
	document.title = state.module ? `${state.module} · hlosh` : "hlosh";
	const modules = state.modules.length > 1 ? menu("Module", state.modules.map((name) => [name, name]), state.module, (name) => act("use", name)) : state.module || "hlosh";
	refill(byId("controls"), element("h1", "", modules), ...(state.current ? [revisionControls(), ...(report ? [] : [stepControls()])] : []));
	refill(byId("banner"), ...banner().map((part) => (typeof part === "string" ? element("span", "", part) : part)));
}
