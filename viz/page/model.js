// The model as its author knows it: scopes as boxes, each as large as its cost.
import { blockOf, buildAnswer } from "./blocks.js";
import { choices, element, formatNumber, HUES } from "./dom.js";
import { leadsTo, toTab } from "./place.js";
import { ask, shownRevision, state } from "./server.js";

const SIZING_MEASURES = 4;
const TITLE_PIXELS = 22;
const GAP_PIXELS = 3;
const MOST_DEPTH = 6;

/** @typedef {{ x: number, y: number, width: number, height: number }} Area */

/** Fills the area row by row, keeping the pieces nearly square. @param {number[]} sizes The largest first. @param {number} total @param {Area} area */
function tile(sizes, total, area) {
	/** @type {Area[]} */
	const pieces = [];
	let { x, y, width, height } = area;
	const areas = sizes.map((size) => (size / total) * width * height);
	while (pieces.length < areas.length) {
		const side = Math.min(width, height);
		const first = pieces.length;
		/** @param {number} sum @param {number} last */
		const worst = (sum, last) => Math.max((side * side * areas[first]) / (sum * sum), (sum * sum) / (side * side * areas[last]));
		let [end, sum] = [first + 1, areas[first]];
		for (; end < areas.length && worst(sum + areas[end], end) <= worst(sum, end - 1); end++) sum += areas[end];
		const thickness = sum / side;
		let along = 0;
		for (const piece of areas.slice(first, end)) {
			const length = piece / thickness;
			pieces.push(width >= height ? { x, y: y + along, width: thickness, height: length } : { x: x + along, y, width: length, height: thickness });
			along += length;
		}
		if (width >= height) [x, width] = [x + thickness, width - thickness];
		else [y, height] = [y + thickness, height - thickness];
	}
	return pieces;
}

/** @param {Box} box */
function boxName({ name, repeats }) {
	return repeats > 1 ? `${name} ×${repeats}` : name;
}

/** @param {Box} box @param {string[]} path @returns {Place} */
function boxTarget(box, path) {
	return box.parts.length ? { box: path.join("\n") } : { q: box.filter ?? "" };
}

/** @param {Box} box @param {number} measure */
function partsBySize(box, measure) {
	return box.parts.filter((part) => part.figures[measure] > 0).sort((a, b) => b.figures[measure] - a.figures[measure]);
}

/** @param {Box} parent @param {string[]} path @param {Area} area @param {number} measure @param {number} [hue] @returns {HTMLElement[]} */
function placeBoxes(parent, path, area, measure, hue, depth = 0) {
	const parts = partsBySize(parent, measure);
	const pieces = tile(parts.map((part) => part.figures[measure]), parent.figures[measure], area);
	// Hues part the first level that has more than one part worth seeing.
	const divides = parts.length > 1 && parts[1].figures[measure] > parent.figures[measure] / 100;
	return parts.flatMap((part, i) => {
		const { x, y, width, height } = pieces[i];
		if (!(width > 2 * GAP_PIXELS && height > 2 * GAP_PIXELS)) return [];
		const own = [...path, part.name];
		const made = leadsTo(element("a", `box hue${hue ?? i % HUES} depth${depth && 2 - (depth % 2)}`), boxTarget(part, own));
		made.title = `${boxName(part)}: ${part.texts[measure]}`;
		made.classList.toggle("leaf", !part.parts.length);
		made.classList.toggle("upright", width < 60 && height > width);
		if (Math.min(width, height) > TITLE_PIXELS && Math.max(width, height) > 40) made.append(element("b", "", boxName(part)), " ", element("span", "", part.texts[measure]));
		else made.tabIndex = -1;
		Object.assign(made.style, { left: `${x}px`, top: `${y}px`, width: `${width - GAP_PIXELS}px`, height: `${height - GAP_PIXELS}px` });
		const inner = { x: x + 2 * GAP_PIXELS, y: y + TITLE_PIXELS + GAP_PIXELS, width: width - 4 * GAP_PIXELS, height: height - TITLE_PIXELS - 3 * GAP_PIXELS };
		const hasRoom = inner.width > 60 && inner.height > TITLE_PIXELS + GAP_PIXELS && depth < MOST_DEPTH;
		return [made, ...(hasRoom ? placeBoxes(part, own, inner, measure, divides ? (hue ?? i % HUES) : hue, depth + 1) : [])];
	});
}

/** @param {Box} box @param {string[]} path @param {BoxesBlock} block @param {number} measure */
function buildTotals(box, path, block, measure) {
	const totals = block.measures.flatMap((name, i) => (box.figures[i] ? [[box.texts[i], name]] : []));
	if (box === block.root) totals.push([formatNumber(state.revisions[shownRevision() - 1].instructions), "instructions"]);
	const parts = partsBySize(box, measure).map((part) => {
		const share = part.figures[measure] / box.figures[measure];
		const row = leadsTo(element("a", "", element("span", "", boxName(part)), element("span", "number faint", part.texts[measure])), boxTarget(part, [...path, part.name]));
		row.style.setProperty("--share", `${100 * share}%`);
		return row;
	});
	const all = box.filter ? leadsTo(element("a", "", "List its instructions"), { q: box.filter }) : leadsTo(element("a", "", "See the graph"), toTab("graph"));
	return element("div", "totals", element("dl", "", ...totals.map(([text, name]) => element("div", "", element("dd", "", text), element("dt", "faint", name)))), element("div", "parts", ...parts), all);
}

/** They take longer than the boxes, so they join them when they are ready. */
function buildFindings() {
	const made = element("div", "findings");
	made.ariaBusy = "true";
	ask(["findings"]).then((answer) => {
		if (answer.blocks.length) made.append(element("h3", "", "Worth a look"), buildAnswer(answer));
		made.ariaBusy = "false";
	});
	return made;
}

/** @type {View} */
export const modelView = {
	keys: ["box", "size"],
	async build(place) {
		const answer = await ask(["scopes"]);
		const block = blockOf(answer, "boxes");
		if (!block) return buildAnswer(answer);
		const trail = [block.root];
		for (const name of place.box?.split("\n") ?? []) trail.push(...trail[trail.length - 1].parts.filter((part) => part.name === name));
		const box = trail[trail.length - 1];
		const path = trail.slice(1).map(({ name }) => name);
		const sizes = block.measures.slice(0, SIZING_MEASURES);
		const measure = place.size ? Math.max(sizes.indexOf(place.size), 0) : Math.max(box.figures.findIndex(Boolean), 0);

		const map = element("div", "boxes");
		new ResizeObserver(() => {
			const boxes = placeBoxes(box, path, { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight }, measure);
			map.replaceChildren(...(boxes.length ? boxes : [element("p", "empty", `nothing here counts as ${block.measures[measure]}`)]));
		}).observe(map);
		const crumbs = trail.map((each, i) => leadsTo(element("a", "", boxName(each)), { box: path.slice(0, i).join("\n") }));
		const tools = element("div", "tools", element("nav", "crumbs caption", ...crumbs), choices("size by", sizes.flatMap((size, i) => (i || block.root.figures[i] ? [[size, { size }, i === measure]] : []))));
		return element("div", "filling", tools, box === block.root ? buildFindings() : "", buildAnswer(answer), element("div", "model", map, buildTotals(box, path, block, measure)));
	},
};
