// What the page holds, as viz/report.c and repl/views/report/ write it.

/**
 * @typedef {{fill: string, stroke: string}} Colours
 * @typedef {{tint: number, category: string, text: string}} OverlayValue
 * @typedef {{name: string, computation: string, text: string, facts: Record<string, string[]>,
 *            overlays: Record<string, OverlayValue>}} Instruction
 * @typedef {{title: string, notes: string[], svg?: string, nodes: Record<string, number>,
 *            legend: (Colours & {text: string})[]}} Graph  `nodes` leads from an SVG id to an instruction.
 * @typedef {{instruction?: number, cells: string[]}} Row  A row of a group stands for no one instruction.
 * @typedef {{columns: string[], numeric: boolean[], rows: Row[]}} Table
 * @typedef {{text?: string, table?: Table, curve?: number[]}[]} Sheet  An answer, block by block.
 * @typedef {{instructions: Instruction[], change?: Graph, graph?: Graph, diff?: string[],
 *            sheets: Record<string, Sheet>}} Details
 * @typedef {{number: number, parent: number, pass: string, note: string, instructions: number, copies: number,
 *            collectives: number, packed?: string}} Revision
 * @typedef {{title: string, about: string, notes: string[], current: number, overlays: string[],
 *            tints: Colours[], revisions: Revision[]}} Page
 */

/** @type {Page} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

const revisionsByNumber = new Map(report.revisions.map((revision) => [revision.number, revision]));

/** @type {Map<Revision, Promise<Details>>} */
const unpacked = new Map();

/** @param {Revision} revision @returns {Promise<Details> | undefined} */
function detailsOf(revision) {
	if (revision.packed && !unpacked.has(revision)) {
		const bytes = Uint8Array.from(atob(revision.packed), (character) => character.charCodeAt(0));
		const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
		unpacked.set(revision, new Response(stream).json());
	}
	return unpacked.get(revision);
}

/** @param {string} text @param {string} query */
function textMatches(text, query) {
	return query !== "" && text.toLowerCase().includes(query.toLowerCase());
}
