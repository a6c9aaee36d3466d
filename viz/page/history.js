// The history as a tree, with what each revision has beside it.
import { button, element, formatNumber, shape } from "./dom.js";
import { go, leadsTo, toTab } from "./place.js";
import { act, fetchPeaks, report, shownRevision, state } from "./server.js";

const ROW_PIXELS = 28;
const LANE_PIXELS = 14;
const MOST_LANES = 12;

/** The shell goes there; a report only shows it. @param {number} number */
export async function goToRevision(number) {
	if (!report) await act("goto", number);
	go({ rev: report ? String(number) : "", of: "" }, !report);
}

/** A revision's first child stays in its lane, and a later one takes the first lane that is free since their parent. */
function assignLanes() {
	/** @type {number[]} */
	const lastInLane = [];
	/** @type {number[]} */
	const lanes = [];
	for (const { number, parent } of state.revisions) {
		const own = lastInLane.indexOf(parent);
		const free = own >= 0 ? own : lastInLane.findIndex((last) => last < parent);
		const lane = free >= 0 ? free : Math.min(lastInLane.length, MOST_LANES);
		lanes.push(lane);
		lastInLane[lane] = number;
	}
	return lanes;
}

function buildTree() {
	const lanes = assignLanes();
	/** @param {number} number */
	const at = (number) => [LANE_PIXELS * (lanes[number - 1] + 1), ROW_PIXELS * (number - 0.5)];
	const lines = state.revisions.filter(({ parent }) => parent).map(({ number, parent }) => {
		const [[x0, y0], [x1, y1]] = [at(parent), at(number)];
		return `M${x0} ${y0}Q${x1} ${y0} ${x1} ${y0 + ROW_PIXELS / 2}V${y1}`;
	});
	const tree = shape("svg", { class: "tree", width: LANE_PIXELS * (lanes.reduce((a, b) => Math.max(a, b)) + 2), height: ROW_PIXELS * lanes.length }, shape("path", { d: lines.join("") }));
	for (const { number } of state.revisions) tree.append(shape("circle", { cx: at(number)[0], cy: at(number)[1], r: 4, class: number === shownRevision() ? "current" : "" }));
	return tree;
}

/** @param {HTMLElement} cell @param {string} text @param {number} share @param {number} change */
function fillBar(cell, text, share, change = 0) {
	cell.replaceChildren(text, element("span", "faint", change ? (change > 0 ? " +" : " −") + formatNumber(Math.abs(change)) : ""));
	cell.style.setProperty("--share", `${100 * share}%`);
	return cell;
}

/** Peaks come a few at a time, so the shell stays free for the user. @param {HTMLElement[]} cells */
async function fillPeaks(cells) {
	for (let done = false; !done && cells[0].isConnected;) {
		const answer = await fetchPeaks().catch(() => null);
		done = answer?.done ?? true;
		const top = answer?.peaks.reduce((most, peak) => Math.max(most, peak?.bytes ?? 0), 1) ?? 1;
		answer?.peaks?.forEach((peak, i) => peak && cells[i] && fillBar(cells[i], peak.text, peak.bytes / top));
	}
}

/** @type {HTMLElement[]} */
let peakCells = [];

/** @type {View} */
export const historyView = {
	keys: [],
	async build() {
		const measures = /** @type {const} */ (["instructions", "copies", "collectives"]);
		const tops = measures.map((measure) => state.revisions.reduce((most, each) => Math.max(most, each[measure]), 1));
		const rows = element("div", "revisions");
		peakCells = state.revisions.map((revision) => {
			const { number, parent, pass, note } = revision;
			const before = state.revisions[parent - 1] ?? revision;
			const name = button("", () => goToRevision(number), note);
			name.append(element("span", "faint number", String(number)), pass);
			const peak = element("span", "bar");
			const bars = measures.map((measure, i) => fillBar(element("span", "bar"), formatNumber(revision[measure]), revision[measure] / tops[i], revision[measure] - before[measure]));
			const isBare = report && !report.packs[number];
			const change = parent && !isBare ? leadsTo(element("a", "", "change"), { ...toTab("change"), rev: String(number), from: "", to: "", of: "" }) : "";
			rows.append(Object.assign(element("div", isBare ? "revision faint" : "revision", name, ...bars, peak, change), { ariaCurrent: String(number === shownRevision()) }));
			return peak;
		});
		const headings = element("div", "revision faint", ...["revision", ...measures, "peak memory"].map((text) => element("span", "", text)));
		return element("div", "scrolling", report?.note ? element("p", "tools faint", report.note) : "", element("div", "history", element("span", ""), headings, buildTree(), rows));
	},
	shown() {
		document.querySelector('.revision[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
		fillPeaks(peakCells);
	},
};
