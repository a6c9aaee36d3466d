// node bench.mjs MODEL %INSTRUCTION [DUMP]: how long the user waits for the page, in Chromium, and for a report.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { launch, Page, Shell } from "./harness.mjs";

const RUNS = 3;
const SNAPSHOTS = 150;
const [model, instruction, dump] = process.argv.slice(2);

/** Measured in the page, from a change of its URL to the frame after it has settled. */
function timeTo(page, hash) {
	return page.tab.evaluate(async (next) => {
		const start = performance.now();
		await new Promise((done) => {
			addEventListener("hashchange", done, { once: true });
			location.hash = next;
		});
		do await new Promise(requestAnimationFrame);
		while (document.body.ariaBusy === "true");
		return performance.now() - start;
	}, hash);
}

/** With a new shell, so that no analysis is at hand. */
async function timePage(browser) {
	const shell = new Shell();
	await shell.type(`:load ${resolve(model)}`);
	const page = await Page.open(browser, (await shell.type(":inspect")).url);
	await page.find(".box");
	const times = { "the first screen": await page.tab.evaluate(() => performance.now()) };
	times["a neighbourhood"] = await timeTo(page, `tab=graph&focus=${encodeURIComponent(instruction)}`);
	times["a search"] = await timeTo(page, `tab=graph&focus=${encodeURIComponent(instruction)}&q=op=dot`);
	times["a panel, with every why"] = await timeTo(page, `tab=graph&focus=${encodeURIComponent(instruction)}&sel=${encodeURIComponent(instruction)}`);
	await page.close();
	await shell.end();
	return times;
}

/** Each snapshot has one more instruction than the last. */
function writeSnapshots(folder) {
	let text = readFileSync(model, "latin1");
	for (let i = 0; i < SNAPSHOTS; i++) {
		text = text.replace(/^ENTRY .*\n/m, `$&  added.${i} = f32[] constant(${i})\n`);
		writeFileSync(join(folder, `module_0000.model.${String(i).padStart(4, "0")}.all.after_pass${i}.before_pass${i + 1}.txt`), text, "latin1");
	}
	return folder;
}

/** Loading leaves the snapshots unparsed, and the first question about the history pays for that. */
async function bestAfterLoading(source, command) {
	const answers = [];
	while (answers.length < RUNS) {
		const shell = new Shell();
		await shell.type(`:load ${resolve(source)}`);
		answers.push(await shell.type(command));
		await shell.end();
	}
	return answers.sort((a, b) => a.ms - b.ms)[0];
}

async function timeReport(label, source, folder) {
	console.log(`the first :blame in ${label}: ${(await bestAfterLoading(source, ":blame --all op=copy")).ms.toFixed()} ms`);
	const { ms, bytes, revisions, left_out } = await bestAfterLoading(source, `:report ${join(folder, "report.html")} --force`);
	console.log(`a report of ${label}: ${ms.toFixed()} ms, ${(bytes / 1024).toFixed()} KiB, ${revisions} of ${revisions + left_out} revisions in detail`);
}

const browser = await launch("chromium");
const runs = [];
while (runs.length < RUNS) runs.push(await timePage(browser));
await browser.close();
for (const name of Object.keys(runs[0])) console.log(`${name}: ${Math.min(...runs.map((times) => times[name])).toFixed()} ms`);

const folder = mkdtempSync(join(tmpdir(), "hlosh-bench-"));
try {
	if (dump) await timeReport("the dump", dump, folder);
	await timeReport(`${SNAPSHOTS} snapshots of the model`, writeSnapshots(folder), folder);
} finally {
	rmSync(folder, { recursive: true });
}
