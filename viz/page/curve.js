// Memory over the schedule. A point of it leads to what is alive there.
import { element, shape, swatch } from "./dom.js";
import { go } from "./place.js";
import { report } from "./server.js";

/** @param {CurveBlock} curve */
export function buildCurve({ columns, bands, position }) {
	const highest = columns.reduce((a, b) => (b.bytes > a.bytes ? b : a));
	/** The outline of the lowest bands together. @param {number} count */
	const steps = (count) => columns.map((column, i) => `${i} ${1 - column.bands.slice(0, count).reduce((a, b) => a + b, 0) / Math.max(highest.bytes, 1)}h1`).join("L");
	const areas = bands.map(({ look }, i) => {
		const area = shape("path", { class: "area", d: `M${steps(i + 1)}V1H0Z` });
		Object.assign(area.style, look);
		return area;
	});
	const distances = columns.map((column) => Math.abs(column.position - position));
	const chosen = distances.indexOf(Math.min(...distances));
	const pointer = shape("path", { class: "pointer" });
	const plot = shape("svg", { class: "plot", viewBox: `0 0 ${columns.length} 1`, preserveAspectRatio: "none" },
		shape("g", {}, ...areas.reverse()),
		shape("path", { class: "cursor", d: `M${chosen + 0.5} 0V1` }),
		pointer);
	const legend = element("div", "legend", ...bands.map(({ look, text, detail }) => element("span", "", swatch(look), text, " ", element("span", "faint", detail))));
	const reading = element("span", "");
	const made = element("figure", "curve", element("figcaption", "faint", element("span", "", highest.text), reading), plot, legend);

	let pointed = chosen;
	/** @param {number} column */
	const point = (column) => {
		pointed = Math.min(Math.max(column, 0), columns.length - 1);
		pointer.setAttribute("d", `M${pointed + 0.5} 0V1`);
		reading.textContent = `${columns[pointed].text} at position ${columns[pointed].position}`;
	};
	/** @param {MouseEvent} event */
	const follow = (event) => {
		const frame = plot.getBoundingClientRect();
		point(Math.floor(((event.clientX - frame.left) / frame.width) * columns.length));
	};
	plot.addEventListener("pointermove", follow);
	if (report) return made;

	const choose = () => go({ at: String(columns[pointed].position), key: "" });
	Object.assign(made, { tabIndex: 0, ariaLabel: "Memory over the schedule; the arrows and Enter choose a position" });
	plot.addEventListener("click", (event) => {
		follow(event);
		choose();
	});
	made.addEventListener("keydown", ({ key }) => {
		if (key === "ArrowLeft" || key === "ArrowRight") point(pointed + (key === "ArrowLeft" ? -1 : 1));
		if (key === "Enter") choose();
	});
	return made;
}
