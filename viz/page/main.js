// Keeps each part of the page in step with the URL and the shell, and rebuilds only those that depend on a change.
import { changeView } from "./change.js";
import { byId, element, refill } from "./dom.js";
import { stage } from "./drawing.js";
import { graphView } from "./graph.js";
import { showHeader } from "./header.js";
import { historyView } from "./history.js";
import { listenToKeys } from "./keys.js";
import { modelView } from "./model.js";
import { showPanel } from "./panel.js";
import { currentPlace, leadsTo, toTab } from "./place.js";
import { questionView } from "./question.js";
import { showMatches } from "./search.js";
import { fetchState, followShell, report, state, tell } from "./server.js";

/** @returns {{ name: string, title: string, view: View }[]} */
function allTabs() {
	return [
		{ name: "model", title: "Model", view: modelView },
		{ name: "graph", title: "Graph", view: graphView },
		{ name: "change", title: "Change", view: changeView },
		{ name: "history", title: "History", view: historyView },
		...state.tabs.map((question) => ({ ...question, view: questionView(question) })),
	];
}

/** What each part was last asked to show. @type {Map<string, string>} */
const wanted = new Map();
let nBusy = 0;

/** @param {string} part @param {unknown[]} inputs @param {(isWanted: () => boolean) => Promise<void>} show */
async function update(part, inputs, show) {
	const signature = JSON.stringify([state.version, currentPlace().rev, inputs]);
	if (wanted.get(part) === signature) return;
	wanted.set(part, signature);
	document.body.ariaBusy = String(++nBusy > 0);
	try {
		await show(() => wanted.get(part) === signature);
	} finally {
		document.body.ariaBusy = String(--nBusy > 0);
	}
}

function markSelection() {
	const { sel, of } = currentPlace();
	for (const row of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#view [data-to], #matches [data-to]"))) {
		const isChosen = !of && row.dataset.to === sel;
		if (isChosen && !row.classList.contains("chosen")) row.scrollIntoView({ block: "nearest" });
		row.classList.toggle("chosen", isChosen);
	}
	stage.drawing?.mark();
}

/** What the view on the screen was built from, apart from the shell's state. */
let builtFrom = "";
let isViewShown = false;

/** The same view in a new state of the shell keeps its camera and its scrolling. @param {View} view @param {string} inputs @param {() => boolean} isWanted */
async function showView(view, inputs, isWanted) {
	isViewShown = false;
	const built = await view.build(currentPlace());
	if (!isWanted()) return;
	const kept = inputs === builtFrom ? { camera: stage.drawing?.camera, top: byId("view").firstElementChild?.scrollTop ?? 0 } : null;
	builtFrom = inputs;
	stage.drawing = null;
	refill(byId("view"), built);
	built.scrollTop = kept?.top ?? 0;
	view.shown?.();
	const drawing = /** @type {import("./drawing.js").Drawing | null} */ (stage.drawing);
	if (kept?.camera && drawing?.camera?.width === kept.camera.width) drawing.camera.move(kept.camera.x, kept.camera.y, kept.camera.scale);
	isViewShown = true;
	markSelection();
	view.selected?.(currentPlace(), true);
}

function showPlace() {
	const place = currentPlace();
	showHeader();
	const tabs = state.current ? allTabs() : [];
	const shown = tabs.find(({ name }) => name === place.tab) ?? tabs[0];
	refill(byId("tabs"), ...tabs.map((tab) => Object.assign(leadsTo(element("a", "", tab.title), toTab(tab.name)), { ariaCurrent: String(tab === shown) })));
	if (!shown) {
		refill(byId("view"), element("p", "empty", "No module is loaded. Type :load FILE in the shell, and it will appear here."));
		return;
	}
	// Both take room from the view, which is laid out for what is left.
	byId("panel").hidden = !place.sel;
	byId("matches").hidden = !place.q;
	const inputs = JSON.stringify([shown.name, shown.view.keys.map((key) => place[key])]);
	update("view", [inputs], (isWanted) => showView(shown.view, inputs, isWanted));
	update("matches", [place.q, place.rows], (isWanted) => showMatches(place, isWanted).then(markSelection));
	update("panel", [place.sel, place.of], (isWanted) => {
		markSelection();
		if (isViewShown) shown.view.selected?.(place, false);
		return showPanel(place, isWanted);
	});
}

await fetchState();
listenToKeys();
addEventListener("statechange", showPlace);
addEventListener("hashchange", showPlace);
byId("message").addEventListener("click", () => tell(""));
showPlace();
if (!report) followShell();
