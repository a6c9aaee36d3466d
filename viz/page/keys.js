// The keyboard. body.html lists these for the user.
import { byId } from "./dom.js";
import { stage } from "./drawing.js";
import { widen } from "./graph.js";
import { neighbourRevision, stepPass } from "./header.js";
import { goToRevision } from "./history.js";
import { currentPlace, go, toTab } from "./place.js";
import { nextMatch } from "./search.js";
import { act, report } from "./server.js";

/** @param {number} direction */
function moveInHistory(direction) {
	const number = neighbourRevision(direction);
	if (number) goToRevision(number);
}

function toggleChosen() {
	const chosen = stage.drawing?.chosen();
	if (chosen?.node.opens) stage.drawing?.actions.toggle?.(chosen.node);
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
	"/": () => byId("search").focus(),
	"?": () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
	n: () => nextMatch(1),
	N: () => nextMatch(-1),
	",": () => moveInHistory(-1),
	".": () => moveInHistory(1),
	s: () => report || stepPass(),
	b: () => report || act("back"),
	o: toggleChosen,
	f: () => stage.drawing?.camera?.fit(),
	"+": () => stage.drawing?.camera?.zoom(1.25),
	"-": () => stage.drawing?.camera?.zoom(0.8),
	"[": () => widen(-1),
	"]": () => widen(1),
	Escape: () => go(currentPlace().sel ? { sel: "", of: "" } : { q: "" }),
};

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function actionFor({ key, target }) {
	const tab = /^[1-9]$/.test(key) && byId("tabs").children[Number(key) - 1];
	if (tab instanceof HTMLElement) return () => tab.click();
	const isFree = !(target instanceof Element && target.closest("a, button, summary, .curve"));
	const { sel } = currentPlace();
	if (key === "Enter" && sel && isFree) return () => go({ ...toTab("graph"), focus: sel, why: "" });
	return key.startsWith("Arrow") && stage.drawing ? () => stage.drawing?.walk(key) : KEYS[key];
}

export function listenToKeys() {
	addEventListener("keydown", (event) => {
		const isTyping = event.target instanceof Element && event.target.closest("input, select, dialog");
		const action = isTyping || event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
		if (action) event.preventDefault();
		action?.();
	});
	const input = /** @type {HTMLInputElement} */ (byId("search"));
	input.addEventListener("input", () => go({ q: input.value.trim() }, Boolean(currentPlace().q)));
	input.addEventListener("keydown", ({ key, shiftKey }) => {
		if (key === "Enter") nextMatch(shiftKey ? -1 : 1);
		if (key === "Escape") input.blur();
	});
	byId("keys").addEventListener("click", KEYS["?"]);
}
