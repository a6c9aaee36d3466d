// Small helpers. Text from a module enters the page only as text nodes.
import { leadsTo } from "./place.js";

/** @param {string} id */
export function byId(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
export function element(tag, className, ...children) {
	const made = document.createElement(tag);
	if (className) made.className = className;
	made.append(...children);
	return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes, ...children) {
	const made = /** @type {SVGGraphicsElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
	for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
	made.append(...children);
	return made;
}

/** @param {string} text @param {(() => unknown) | null} action Null disables it. @param {string} [hint] */
export function button(text, action, hint) {
	const made = /** @type {HTMLButtonElement} */ (element("button", "", text));
	if (action) made.addEventListener("click", action);
	made.disabled = !action;
	if (hint) made.title = hint;
	return made;
}

/** @param {string} label @param {[string, string][]} options Values and their texts. @param {string} value @param {(value: string) => unknown} choose */
export function menu(label, options, value, choose) {
	const made = document.createElement("select");
	made.ariaLabel = label;
	for (const [each, text] of options) made.add(new Option(text, each));
	made.value = value;
	made.addEventListener("change", () => choose(made.value));
	return made;
}

/** Links of which one is the current. @param {string} label @param {Choice[]} options */
export function choices(label, options) {
	const links = options.map(([text, target, isCurrent]) => Object.assign(leadsTo(element("a", "", text), target), { ariaCurrent: String(isCurrent) }));
	return element("span", "labelled", element("span", "faint", label), element("span", "switch", ...links));
}

/** @param {number} value */
export function formatNumber(value) {
	return value.toLocaleString("en-US");
}

/** Replaces the children, and gives the keyboard's focus to the control that takes the old one's place. @param {HTMLElement} parent @param {...Node} children */
export function refill(parent, ...children) {
	/** @param {Element} control */
	const nameOf = (control) => `${control.tagName} ${control.ariaLabel ?? control.textContent}`;
	const focused = document.activeElement;
	const name = focused && parent.contains(focused) ? nameOf(focused) : null;
	parent.replaceChildren(...children);
	if (name === null) return;
	const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button, select, summary, [tabindex]")]);
	(controls.find((control) => nameOf(control) === name) ?? parent).focus({ preventScroll: true });
}

/** @param {Look} look */
export function swatch(look) {
	const made = element("span", "swatch");
	Object.assign(made.style, { background: look.fill, borderColor: look.stroke });
	return made;
}

/** How many classes hue0, hue1 and so on the style sheet has. */
export const HUES = 6;
