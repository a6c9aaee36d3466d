// Small helpers. Text from a module enters the page only as text nodes.

/** @param {string} id */
function byId(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
function element(tag, className, ...children) {
	const made = document.createElement(tag);
	made.className = className;
	made.append(...children);
	return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function shape(tag, attributes, ...children) {
	const made = /** @type {SVGGraphicsElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
	for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
	made.append(...children);
	return made;
}

/** @param {() => void} action @param {...(Node | string)} children */
function button(action, ...children) {
	const made = element("button", "", ...children);
	made.addEventListener("click", action);
	return made;
}

/** @param {number} value */
function formatNumber(value) {
	return value.toLocaleString("en-US");
}

/** "+3", "−12", or nothing for no change. @param {number} change */
function formatChange(change) {
	return change === 0 ? "" : (change > 0 ? "+" : "−") + formatNumber(Math.abs(change));
}

/** A step plot that fills its box, with a line at one value. @param {number[]} values @param {number} cursor */
function plot(values, cursor) {
	const top = values.reduce((a, b) => Math.max(a, b), 1);
	const steps = values.map((value, i) => `${i} ${1 - value / top}h1`).join("L");
	return shape(
		"svg",
		{ class: "plot", viewBox: `0 0 ${values.length} 1`, preserveAspectRatio: "none" },
		shape("path", { class: "area", d: `M${steps}V1H0Z` }),
		shape("path", { class: "line", d: `M${steps}` }),
		shape("path", { class: "cursor", d: `M${cursor + 0.5} 0V1` }),
	);
}
