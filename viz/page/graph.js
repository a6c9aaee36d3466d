// A graph that Graphviz drew, with its overlays, legend and search marks.

const NO_OVERLAY = "plain";
const BADGE_CHARACTERS = 36;

/** @typedef {{group: SVGGraphicsElement, box: SVGGraphicsElement, instruction: Instruction, own: Colours}} GraphNode */

/** @param {Colours} colours @param {string} text */
function legendEntry(colours, text) {
	const swatch = element("span", "swatch");
	swatch.style.background = colours.fill;
	swatch.style.borderColor = colours.stroke;
	return element("span", "", swatch, text);
}

/** The overlay's words, across the node's lower edge. @param {GraphNode} node @param {OverlayValue} value */
function addBadge(node, value) {
	const box = node.box.getBBox();
	const words = value.text.length > BADGE_CHARACTERS ? `${value.text.slice(0, BADGE_CHARACTERS)}…` : value.text;
	const right = box.x + box.width - 8;
	const text = shape("text", { x: right - 5, y: box.y + box.height + 5 }, words);
	const badge = shape("g", { class: "badge" }, text);
	node.group.append(badge);
	const width = text.getBBox().width + 10;
	const { stroke } = report.tints[value.tint];
	badge.prepend(shape("rect", { x: right - width, y: box.y + box.height - 4.5, width, height: 13, rx: 6.5, stroke }));
}

class GraphView {
	/** @type {GraphNode[]} */
	nodes = [];
	/** @type {GraphNode[]} */
	found = [];
	nextFound = 0;
	legend = element("div", "tools legend");
	canvas = element("div", "canvas");
	switches = element("div", "switch");

	/** @param {Graph} graph @param {Instruction[]} instructions @param {Actions} actions */
	constructor(graph, instructions, actions) {
		this.graph = graph;
		const parsed = new DOMParser().parseFromString(graph.svg ?? "", "image/svg+xml");
		this.camera = new Camera(this.canvas, /** @type {SVGSVGElement} */ (parsed.querySelector("svg")));
		// Graphviz titles an edge "tail->head".
		this.edges = [...this.canvas.querySelectorAll(".edge")].map((group) => ({
			group,
			ends: group.querySelector("title")?.textContent?.split("->") ?? [],
		}));
		this.canvas.querySelectorAll("title").forEach((title) => title.remove());
		for (const [id, index] of Object.entries(graph.nodes)) this.addNode(id, instructions[index], actions);

		for (const name of [NO_OVERLAY, ...report.overlays]) this.switches.append(button(() => actions.colour(name), name));
		const zooms = element(
			"div",
			"switch",
			button(() => this.camera.zoom(1 / 1.4), "−"),
			button(() => this.camera.fit(), "fit"),
			button(() => this.camera.zoom(1.4), "+"),
		);
		const caption = element("div", "caption", element("b", "", graph.title), element("span", "faint", graph.notes.join("; ")));
		byId("view").replaceChildren(element("div", "tools", caption, this.switches, zooms), this.legend, this.canvas);
		this.camera.fit(LEGIBLE_SCALE);
	}

	/** @param {string} id @param {Instruction} instruction @param {Actions} actions */
	addNode(id, instruction, actions) {
		const group = /** @type {SVGGraphicsElement} */ (this.canvas.querySelector(`#${id}`));
		const box = /** @type {SVGGraphicsElement} */ (group.querySelector("path"));
		const own = { fill: box.getAttribute("fill") ?? "", stroke: box.getAttribute("stroke") ?? "" };
		group.classList.add("instruction");
		group.addEventListener("click", () => actions.inspect(instruction));
		this.nodes.push({ group, box, instruction, own });
	}

	/** In a picture of a change the outlines go on showing the change. @param {string} overlay */
	colour(overlay) {
		this.canvas.querySelectorAll(".badge").forEach((badge) => badge.remove());
		for (const each of this.switches.children) each.setAttribute("aria-pressed", String(each.textContent === overlay));
		/** @type {Map<string, number>} */
		const categories = new Map();
		for (const node of this.nodes) {
			const value = node.instruction.overlays[overlay];
			const colours = overlay === NO_OVERLAY ? node.own : report.tints[value?.tint ?? 0];
			node.box.setAttribute("fill", colours.fill);
			if (node.group.id.startsWith("n")) node.box.setAttribute("stroke", colours.stroke);
			if (!value) continue;
			categories.set(value.category, value.tint);
			addBadge(node, value);
		}
		const entries = overlay === NO_OVERLAY
			? this.graph.legend.map((entry) => legendEntry(entry, entry.text))
			: [...categories].sort((a, b) => a[1] - b[1]).map(([text, tint]) => legendEntry(report.tints[tint], text));
		this.legend.replaceChildren(...entries);
		if (overlay !== NO_OVERLAY && !entries.length) this.legend.append(`Nothing here has a known ${overlay}.`);
	}

	/** @param {Instruction | undefined} instruction */
	choose(instruction) {
		for (const node of this.nodes) node.group.classList.toggle("chosen", node.instruction === instruction);
		const id = this.nodes.find((node) => node.instruction === instruction)?.group.id ?? "";
		for (const edge of this.edges) edge.group.classList.toggle("chosen", edge.ends.includes(id));
	}

	/** @param {string} query @returns {number} How many nodes match. */
	search(query) {
		this.found = this.nodes.filter((node) => textMatches(node.instruction.text, query));
		this.nextFound = 0;
		this.canvas.classList.toggle("searching", query !== "");
		for (const node of this.nodes) node.group.classList.toggle("found", this.found.includes(node));
		return this.found.length;
	}

	/** Brings the next match into the middle. */
	visitFound() {
		const node = this.found[this.nextFound++ % this.found.length];
		if (node) this.camera.centre(node.group);
	}
}
