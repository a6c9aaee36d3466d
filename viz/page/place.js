// Where the user is. All of it stands in the URL, so a view can be linked to and Back works.

/** @returns {Place} */
export function currentPlace() {
	return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The URL of the current place with some changes. An empty value removes a key. @param {Place} changes */
function hrefWith(changes) {
	const entries = Object.entries({ ...currentPlace(), ...changes }).filter(([, value]) => value);
	return "#" + new URLSearchParams(entries).toString().replaceAll("%3A", ":");
}

/** @param {Place} changes @param {boolean} replaces Back passes over it. */
export function go(changes, replaces = false) {
	history[replaces ? "replaceState" : "pushState"](null, "", hrefWith(changes));
	dispatchEvent(new Event("hashchange"));
}

/** @param {string} tab @returns {Place} */
export function toTab(tab) {
	return { tab, by: "", key: "", at: "", rows: "" };
}

/** @param {Link} link @param {string} asked The revision of the answer that holds it, unless that is the one shown. @returns {Place} */
export function toLink(link, asked = "") {
	return { sel: link.to, of: link.revision ? String(link.revision) : asked };
}

/** "%x" for "main:%x". @param {string} name */
export function shortName(name) {
	return name.slice(name.indexOf(":") + 1);
}

/** Has a link keep the parts of the place that change after it was made. @param {HTMLElement} made @param {Place} changes */
export function leadsTo(made, changes) {
	const renew = () => made.setAttribute("href", hrefWith(changes));
	renew();
	for (const type of ["pointerenter", "focus", "click"]) made.addEventListener(type, renew);
	return made;
}
