// Where answers come from: the shell, or the data inside a report.
import { byId } from "./dom.js";
import { currentPlace } from "./place.js";

const FOLLOW_MS = 200;

/** @type {ReportData | null} */
export const report = JSON.parse(byId("data").textContent ?? "null");

/** The state as it was last fetched. */
export const state = /** @type {State} */ ({});

/** @type {Map<string, Promise<any>>} */
const unpacked = new Map();

/** @param {string} packed */
function unpack(packed) {
	if (!unpacked.has(packed)) {
		const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
		unpacked.set(packed, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json());
	}
	return unpacked.get(packed);
}

/** @param {string} path @param {string[][]} query */
async function request(path, query = [], method = "GET") {
	const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method });
	if (!response.ok) throw new Error(`hlosh refused the request (${response.status})`);
	return response.json();
}

export async function fetchState() {
	Object.assign(state, report ? (await unpack(report.outline)).state : await request("state"));
}

/** @returns {Promise<{ peaks: Peak[], done: boolean }>} */
export async function fetchPeaks() {
	return report ? { peaks: (await unpack(report.outline)).peaks, done: true } : request("peaks");
}

/** The number of the revision that the page shows. */
export function shownRevision() {
	return Number(currentPlace().rev) || state.current;
}

/** Those that a report has of a revision, by their questions. @returns {Promise<Record<string, Answer>>} */
export async function heldAnswers(number = String(shownRevision())) {
	return report && Object.hasOwn(report.packs, number) ? unpack(report.packs[number]) : {};
}

/** @param {string[]} words A command and its arguments. @param {{ revision?: string, rows?: string }} options @returns {Promise<Answer>} */
export async function ask(words, { revision, rows } = {}) {
	const number = revision || String(shownRevision());
	if (report) {
		const answers = await heldAnswers(number);
		return answers[words.join("\n")] ?? { blocks: [], error: "this report left that out; :inspect in hlosh shows everything", missing: true };
	}
	const query = [["revision", number], ["rows", rows ?? ""], ...words.map((word) => ["w", word])];
	return request("ask", query).catch((/** @type {Error} */ error) => ({ blocks: [], error: error.message }));
}

/** @param {string} text */
export function tell(text) {
	byId("message").textContent = text;
}

/** @type {Promise<void>} */
let latest = Promise.resolve();

/** Tells the page if the shell has moved on. One look follows another, so an old state never overtakes a new one. */
function catchUp() {
	latest = latest.catch(() => {}).then(async () => {
		if ((await request("version")) === state.version) return;
		await fetchState();
		dispatchEvent(new Event("statechange"));
	});
	return latest;
}

/** Has the shell run one of its commands. @param {string} action @param {string | number} [argument] */
export async function act(action, argument) {
	const query = [["action", action], ["version", String(state.version)], ...(argument === undefined ? [] : [["argument", String(argument)]])];
	try {
		tell((await request("act", query, "POST")).error ?? "");
		await catchUp();
	} catch {
		tell("hlosh does not answer");
	}
}

export async function followShell() {
	try {
		for (;;) {
			await new Promise((resolve) => setTimeout(resolve, FOLLOW_MS));
			if (!document.hidden) await catchUp();
		}
	} catch {
		tell("hlosh has ended, or the connection is lost; reload the page to try again");
	}
}
