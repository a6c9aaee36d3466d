// A table that sorts by any column, and whose rows lead somewhere.
import { button, element, formatNumber, refill } from "./dom.js";
import { go, leadsTo, toLink } from "./place.js";
import { report } from "./server.js";

/** @param {TableRow} row @param {string} asked @returns {Place | null} */
function rowTarget(row, asked) {
	if (row.link) return toLink(row.link, asked);
	return row.key ? { key: row.key, rows: "" } : row.filter ? { q: row.filter } : null;
}

/** @param {TableBlock} table @param {TableRow} row @param {number[]} tops @param {string} asked */
function buildRow(table, row, tops, asked) {
	const target = rowTarget(row, asked);
	const linked = table.listing ? table.columns.length - 2 : table.columns.findIndex((column) => !column.numeric);
	const cells = row.cells.map((text, i) => {
		const cell = element("td", table.columns[i].numeric ? "number" : "", target && i === linked ? leadsTo(element("a", "", text), target) : text);
		if (tops[i] && !(table.listing && i === linked)) cell.style.setProperty("--share", `${(100 * Math.abs(row.figures[i])) / tops[i]}%`);
		return cell;
	});
	const made = element("tr", target ? "leads" : "", ...cells);
	if (row.link) made.dataset.to = row.link.to;
	made.addEventListener("click", (event) => target && !(event.target instanceof HTMLAnchorElement) && go(target));
	return made;
}

/** @param {TableBlock} table @param {number} column Negative for hlosh's own order. */
function sortedRows(table, column) {
	if (column < 0) return table.rows;
	const order = new Intl.Collator("en", { numeric: true });
	return [...table.rows].sort((a, b) =>
		table.columns[column].numeric ? b.figures[column] - a.figures[column] : order.compare(a.cells[column], b.cells[column]));
}

/** @param {TableBlock} table @param {string} asked */
export function buildTable(table, asked) {
	const made = element("table", table.listing ? "listing" : "");
	const tops = table.columns.map((_, i) => table.rows.reduce((top, row) => Math.max(top, Math.abs(row.figures[i])), 0));
	/** @param {number} sorted */
	const fill = (sorted) => {
		const headings = table.columns.map(({ heading, numeric }, i) => {
			// A table that was cut holds the largest rows, but not the first by name.
			const sorts = heading && !table.listing && (numeric || table.shown === table.total);
			const cell = element("th", numeric ? "number" : "", sorts ? button(heading, () => fill(i === sorted ? -1 : i), "Sort by this") : heading);
			if (i === sorted) cell.ariaSort = numeric ? "descending" : "ascending";
			return cell;
		});
		const body = element("tbody", "");
		for (const row of sortedRows(table, sorted).slice(0, table.shown)) body.append(buildRow(table, row, tops, asked));
		refill(made, element("thead", "", element("tr", "", ...headings)), body);
	};
	fill(-1);
	const more = `and ${formatNumber(table.total - table.shown)} more`;
	const rest = report ? element("span", "faint", more) : leadsTo(element("a", "", more), { rows: String(Math.min(4 * table.shown, 5000)) });
	return element("div", "table", made, table.shown < table.total ? element("p", "", rest) : "");
}
