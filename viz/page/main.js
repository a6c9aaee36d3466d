// What is shown, and the keys and clicks that change it.

/** @typedef {{inspect: (instruction: Instruction | undefined) => void, colour: (overlay: string) => void}} Actions */

const state = {
	index: 0,
	/** The one that was last asked for; a revision that lacks it shows its first. */
	tab: "Change",
	overlay: NO_OVERLAY,
	/** @type {Details | undefined} */
	details: undefined,
	/** @type {GraphView | undefined} */
	graphView: undefined,
};

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const timelineRows = buildTimeline(chooseRevision);

/** @type {Actions} */
const actions = {
	inspect(instruction) {
		showDetails(instruction, () => actions.inspect(undefined));
		state.graphView?.choose(instruction);
	},
	colour(overlay) {
		state.overlay = overlay;
		state.graphView?.colour(overlay);
	},
};

/** @param {Graph} graph @param {Details} details */
function showGraph(graph, details) {
	if (!graph.svg) {
		byId("view").replaceChildren(element("p", "empty", [graph.title, ...graph.notes].join(": ")));
		return 0;
	}
	state.graphView = new GraphView(graph, details.instructions, actions);
	state.graphView.colour(state.overlay);
	return state.graphView.search(searchBox.value);
}

/** @param {Details} details @returns {Map<string, () => number>} How to show each; that gives its matches. */
function tabsOf(details) {
	const { change, graph, diff } = details;
	const tabs = new Map();
	if (change) tabs.set("Change", () => showGraph(change, details));
	if (diff) tabs.set("Text diff", () => showDiff(diff, searchBox.value));
	if (graph) tabs.set("Graph", () => showGraph(graph, details));
	for (const [name, sheet] of Object.entries(details.sheets)) {
		tabs.set(name, () => showSheet(sheet, details.instructions, searchBox.value, actions));
	}
	return tabs;
}

/** @param {number} count */
function showMatches(count) {
	byId("matches").textContent = searchBox.value ? `${formatNumber(count)} here` : "";
}

function showTab() {
	state.graphView = undefined;
	byId("tabs").replaceChildren();
	if (!state.details) {
		byId("view").replaceChildren(element("p", "empty", "This revision was left out, to keep the page within its size."));
		return;
	}
	const tabs = tabsOf(state.details);
	const shown = tabs.has(state.tab) ? state.tab : [...tabs.keys()][0];
	for (const name of tabs.keys()) {
		const tab = button(() => chooseTab(name), name);
		tab.setAttribute("role", "tab");
		tab.setAttribute("aria-selected", String(name === shown));
		byId("tabs").append(tab);
	}
	showMatches(tabs.get(shown)?.() ?? 0);
}

/** @param {string} name */
function chooseTab(name) {
	state.tab = name;
	actions.inspect(undefined);
	showTab();
}

/** @param {number} index */
async function chooseRevision(index) {
	const revision = report.revisions[index];
	if (!revision) return;
	timelineRows[state.index].removeAttribute("aria-current");
	timelineRows[index].setAttribute("aria-current", "true");
	timelineRows[index].scrollIntoView({ block: "nearest" });
	state.index = index;
	const details = await detailsOf(revision);
	if (state.index !== index) return;
	state.details = details;
	showPlots(index, chooseRevision);
	byId("revision").replaceChildren(`${revision.number} · ${revision.pass}`, element("span", "faint", revision.note));
	chooseTab(state.tab);
}

/** Also marks the revisions whose added or removed lines match. */
async function search() {
	const query = searchBox.value;
	if (state.graphView) showMatches(state.graphView.search(query));
	else showTab();
	for (const [index, revision] of report.revisions.entries()) {
		const lines = (await detailsOf(revision))?.diff ?? [];
		if (searchBox.value !== query) return;
		timelineRows[index].classList.toggle("found", lines.some((line) => /^[-+]/.test(line) && textMatches(line, query)));
	}
}

/** @param {KeyboardEvent} event */
function onKey(event) {
	/** @type {Record<string, () => unknown>} */
	const inSearch = { Enter: () => state.graphView?.visitFound(), Escape: () => searchBox.blur() };
	/** @type {Record<string, () => unknown>} */
	const elsewhere = {
		"ArrowLeft": () => chooseRevision(state.index - 1),
		"ArrowUp": () => chooseRevision(state.index - 1),
		"ArrowRight": () => chooseRevision(state.index + 1),
		"ArrowDown": () => chooseRevision(state.index + 1),
		"Escape": () => actions.inspect(undefined),
		"/": () => searchBox.select(),
	};
	const action = (event.target === searchBox ? inSearch : elsewhere)[event.key];
	if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
	event.preventDefault();
	action();
}

document.title = `${report.title} · hlosh`;
byId("title").textContent = report.title;
byId("about").textContent = report.about;
document.addEventListener("keydown", onKey);
searchBox.addEventListener("input", search);
chooseRevision(report.revisions.findIndex((revision) => revision.number === report.current));
