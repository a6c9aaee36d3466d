// The list of revisions, and the plots above the view.

const MEASURES = /** @type {const} */ (["instructions", "copies", "collectives"]);
const SINGULARS = { instructions: "instruction", copies: "copy", collectives: "collective" };

/** @param {Revision} revision @param {typeof MEASURES[number]} measure */
function changeIn(revision, measure) {
	return formatChange(revision[measure] - (revisionsByNumber.get(revision.parent) ?? revision)[measure]);
}

/** @param {(index: number) => void} choose @returns {HTMLElement[]} A row for each revision. */
function buildTimeline(choose) {
	const rows = report.revisions.map((revision, index) => {
		const branches = revision.parent > 0 && revision.parent !== revision.number - 1;
		const row = button(
			() => choose(index),
			element("span", "number faint", String(revision.number)),
			element("span", "pass", revision.pass, branches ? ` (from ${revision.parent})` : ""),
			element("span", "number faint", changeIn(revision, "instructions")),
		);
		row.title = revision.pass;
		row.classList.toggle("bare", !revision.packed);
		return row;
	});
	byId("timeline").append(...report.notes.map((note) => element("p", "", note)));
	for (const row of rows) byId("timeline").append(row);
	return rows;
}

/** @param {number} index @param {(index: number) => void} choose */
function showPlots(index, choose) {
	const revision = report.revisions[index];
	const figures = MEASURES.map((measure) => {
		const drawing = plot(report.revisions.map((each) => each[measure]), index);
		drawing.addEventListener("click", (event) => {
			const box = drawing.getBoundingClientRect();
			choose(Math.floor(((event.clientX - box.left) / box.width) * report.revisions.length));
		});
		const noun = revision[measure] === 1 ? SINGULARS[measure] : measure;
		const caption = element("figcaption", "", element("b", "", formatNumber(revision[measure])), `${noun} `);
		caption.append(element("span", "faint", changeIn(revision, measure)));
		return element("figure", "", caption, drawing);
	});
	byId("plots").replaceChildren(...figures);
}
