// A graph that Graphviz laid out, on one canvas or, for before and after, on two.
import { Camera } from "./camera.js";
import { button, element, shape, swatch } from "./dom.js";
import { currentPlace } from "./place.js";

const TEXT_MARGIN = 7;

/** @typedef {{ node: GraphNode, group: SVGGraphicsElement, box: DOMRect }} DrawnNode */

/** The one that is on the screen, and the instructions that the panel and the search point at. */
export const stage = { drawing: /** @type {Drawing | null} */ (null), lit: new Set(), found: new Set() };

/** @param {Element} group */
function titleOf(group) {
	return group.querySelector(":scope > title")?.textContent ?? "";
}

/** @param {GraphBlock} graph */
function buildLegend(graph) {
	return graph.legend.map(({ look, text }) => element("span", "", swatch(look), text));
}

/** Graphviz measured with the fonts of hlosh's machine, and the browser's may be wider. @param {{ group: SVGGraphicsElement, inner: DOMRect }[]} nodes */
function squeezeTexts(nodes) {
	const texts = nodes.flatMap(({ group, inner }) => [...group.querySelectorAll("text")].map((text) => ({ text, box: text.getBBox(), end: inner.x + inner.width })));
	for (const { text, box, end } of texts) {
		if (box.x + box.width <= end - TEXT_MARGIN / 2 || !text.parentElement?.querySelector("path")) continue;
		text.setAttribute("textLength", String(end - TEXT_MARGIN - box.x));
		text.setAttribute("lengthAdjust", "spacingAndGlyphs");
	}
}

export class Drawing {
	/** @type {DrawnNode[]} */
	nodes = [];
	/** @type {Camera | null} */
	camera = null;

	/** @param {GraphBlock} graph @param {{ choose(node: GraphNode): void, toggle?(node: GraphNode): void }} actions */
	constructor(graph, actions) {
		this.graph = graph;
		this.actions = actions;
		this.legend = element("div", "legend", ...buildLegend(graph));
		this.canvases = element("div", "canvases");
		Object.assign(this.canvases, { tabIndex: 0, ariaLabel: "Graph; the arrows walk along it" });
		const zoom = element("span", "switch", button("−", () => this.camera?.zoom(0.8), "Zoom out (-)"), button("fit", () => this.camera?.fit(), "Show it all (f)"), button("+", () => this.camera?.zoom(1.25), "Zoom in (+)"));
		const caption = element("div", "caption", element("b", "", graph.title), element("span", "faint", graph.notes.join("; ")));
		this.element = element("div", "drawing", element("div", "tools", caption, this.legend, zoom), graph.svg ? this.canvases : element("p", "empty", graph.failure ?? ""));
	}

	/** Nothing can be measured before it is in the document. */
	mount() {
		stage.drawing = this;
		if (!this.graph.svg) return;
		const svg = /** @type {SVGSVGElement} */ (new DOMParser().parseFromString(this.graph.svg, "image/svg+xml").querySelector("svg"));
		const sides = this.graph.nodes.some(({ id }) => id.startsWith("n")) ? [""] : ["before", "after"];
		const panes = sides.map((side) => this.mountPane(svg, side));
		this.camera = new Camera(panes, panes[0].frame.width, panes[0].frame.height);
		this.camera.drawMinimap(this.nodes.filter(({ node }) => !node.stub).map(({ box }) => box));
		this.canvases.append(this.camera.minimap);
		this.mark();
		const first = this.chosen() ?? this.nodes.reduce((top, each) => (each.box.y < top.box.y ? each : top));
		this.camera.start(first.box);
	}

	/** @param {SVGSVGElement} svg @param {string} side */
	mountPane(svg, side) {
		const root = /** @type {SVGGraphicsElement} */ (document.importNode(/** @type {Element} */ (svg.querySelector("g")), true));
		const clip = shape("svg", {}, root);
		const content = shape("g", {}, clip);
		const canvas = element("div", "canvas", shape("svg", {}, content), side ? element("b", "side", side) : "");
		this.canvases.append(canvas);
		// The first polygon is the paper.
		root.querySelector("polygon")?.remove();
		const shift = root.transform.baseVal.consolidate()?.matrix ?? new DOMMatrix();
		const own = /** @type {SVGGraphicsElement[]} */ ([...root.querySelectorAll(".cluster")]).find((group) => titleOf(group) === `cluster_${side}`)?.getBBox();
		const frame = own ? new DOMRect(own.x + shift.e - 1, own.y + shift.f - 1, own.width + 2, own.height + 2) : svg.viewBox.baseVal;
		for (const [name, value] of Object.entries({ width: frame.width, height: frame.height, viewBox: `${frame.x} ${frame.y} ${frame.width} ${frame.height}` })) clip.setAttribute(name, String(value));

		const byId = new Map(this.graph.nodes.map((node) => [node.id, node]));
		const drawn = [];
		for (const group of /** @type {NodeListOf<SVGGraphicsElement>} */ (root.querySelectorAll(".node"))) {
			const node = byId.get(group.id);
			if (node && !node.id.startsWith(side)) group.remove();
			else if (node) drawn.push({ node, group, inner: (/** @type {SVGGraphicsElement | null} */ (group.querySelector(":scope > path")) ?? group).getBBox() });
		}
		squeezeTexts(drawn);
		for (const { node, group, inner } of drawn) {
			this.nodes.push({ node, group, box: new DOMRect(inner.x + shift.e - frame.x, inner.y + shift.f - frame.y, inner.width, inner.height) });
			this.equip(node, group, inner);
		}
		for (const edge of /** @type {NodeListOf<SVGElement>} */ (root.querySelectorAll(".edge"))) edge.dataset.ends = titleOf(edge).replace(/\D+/g, " ").trim();
		for (const title of root.querySelectorAll("title")) title.remove();
		for (const named of [root, ...root.querySelectorAll("[id]")]) named.removeAttribute("id");
		return { canvas, content, frame };
	}

	/** @param {GraphNode} node @param {SVGGraphicsElement} group @param {DOMRect} box */
	equip(node, group, box) {
		group.classList.add(node.stub ? "stub" : "instruction");
		group.addEventListener("click", () => this.actions.choose(node));
		for (const type of ["pointerenter", "pointerleave"]) {
			group.addEventListener(type, () => {
				for (const each of this.nodes) each.group.classList.toggle("matched", type === "pointerenter" && each.node.index === node.index);
			});
		}
		if (node.stub) group.prepend(shape("rect", { x: box.x - 4, y: box.y - 2, width: box.width + 8, height: box.height + 4 }));
		if (!node.opens || !this.actions.toggle) return;
		const opener = shape("g", { class: "opener", transform: `translate(${box.x + box.width - 2} ${box.y + box.height - 2})` },
			shape("circle", { r: 8 }), shape("path", { d: node.is_open ? "M-4 0H4" : "M-4 0H4M0-4V4" }));
		opener.addEventListener("click", (event) => {
			event.stopPropagation();
			this.actions.toggle?.(node);
		});
		group.append(opener);
	}

	/** False if `other` is of other instructions, and so needs a drawing of its own. @param {GraphBlock} other */
	recolour(other) {
		/** @param {GraphBlock} graph */
		const outline = (graph) => graph.nodes.map(({ id, link }) => id + link?.to).join();
		if (outline(other) !== outline(this.graph)) return false;
		this.colours = other;
		this.legend.replaceChildren(...buildLegend(other));
		return true;
	}

	paint() {
		for (const { node, group } of this.nodes) {
			const { look, value } = this.colours?.nodes.find(({ id }) => id === node.id) ?? node;
			const outline = /** @type {SVGGraphicsElement | null} */ (group.querySelector(":scope > path"));
			if (!this.colours || !outline) continue;
			outline.setAttribute("fill", look.fill);
			outline.setAttribute("stroke", look.stroke);
			if (!value) continue;
			const box = outline.getBBox();
			const text = value.length > 34 ? value.slice(0, 33) + "…" : value;
			const width = 5.4 * text.length + 10;
			group.append(shape("g", { class: "badge", transform: `translate(${box.x + box.width - width + 4} ${box.y - 8})` },
				shape("rect", { width, height: 13, rx: 6, stroke: look.stroke }), shape("text", { x: width / 2, y: 9.5 }, text)));
		}
	}

	/** The node of the selected instruction, on the later side if it has two. */
	chosen() {
		const { sel, of } = currentPlace();
		return this.nodes.findLast(({ node }) => !node.stub && node.link && node.link.to === sel && String(node.link.revision ?? "") === (of ?? ""));
	}

	mark() {
		const index = this.chosen()?.node.index;
		for (const { node, group } of this.nodes) {
			const name = node.stub || node.link?.revision ? null : node.link?.to;
			group.classList.toggle("chosen", node.index === index);
			group.classList.toggle("lit", stage.lit.has(name));
			group.classList.toggle("found", stage.found.has(name));
		}
		for (const edge of /** @type {NodeListOf<SVGElement>} */ (this.canvases.querySelectorAll(".edge"))) {
			edge.classList.toggle("chosen", (edge.dataset.ends ?? "").split(" ").includes(String(index)));
		}
	}

	/** Up is to an operand, down to a user, and sideways to the nearest node there. @param {string} arrow */
	walk(arrow) {
		const from = this.chosen();
		const sideways = { ArrowLeft: -1, ArrowRight: 1 }[arrow];
		/** @param {DrawnNode} each */
		const offset = ({ box }) => ({ x: box.x + box.width / 2 - (from ? from.box.x + from.box.width / 2 : 0), y: box.y - (from?.box.y ?? 0) });
		const candidates = this.nodes.filter((each) => {
			if (!from || !each.node.link) return !from && !each.node.stub;
			if (sideways) return !each.node.stub && offset(each).x * sideways > 1;
			const [near, far] = arrow === "ArrowDown" ? [0, 1] : [1, 0];
			return this.graph.edges.some((ends) => ends[near] === from.node.index && ends[far] === each.node.index);
		});
		/** @param {DrawnNode} each */
		const distance = (each) => Math.abs(offset(each).x) + 4 * Math.abs(offset(each).y) + (each.node.stub ? 1e4 : 0);
		const [nearest] = candidates.reverse().sort((a, b) => distance(a) - distance(b));
		if (nearest) this.actions.choose(nearest.node);
	}
}
