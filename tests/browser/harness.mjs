// A real hlosh, and a real browser on its page. Any complaint of the page, or request elsewhere, fails the test.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe } from "node:test";
import puppeteer from "puppeteer-core";

const ROOT = resolve(import.meta.dirname, "../..");
const HLOSH = process.env.HLOSH ?? join(ROOT, "hlosh");
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60000);

function findProgram(...names) {
	return execFileSync("sh", ["-c", 'for name; do command -v "$name" && exit; done; echo "no $1 on the PATH" >&2; exit 1', "sh", ...names]).toString().trim();
}

export function launch(name) {
	if (name === "firefox") return puppeteer.launch({ browser: "firefox", executablePath: findProgram("firefox-esr", "firefox") });
	// Chromium does not start as root with its sandbox.
	const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
	return puppeteer.launch({ executablePath: findProgram("chromium", "chromium-browser", "google-chrome"), args });
}

/** Takes its commands from a pipe, and answers each with a line of JSON. */
export class Shell {
	answers = [];
	notes = "";

	constructor(...args) {
		this.process = spawn(HLOSH, ["--json", ...args], { cwd: ROOT });
		this.process.stderr.on("data", (text) => (this.notes += text));
		createInterface(this.process.stdout).on("line", (line) => this.answers.push(JSON.parse(line)));
	}

	async type(line) {
		const count = this.answers.length;
		this.process.stdin.write(line + "\n");
		while (this.answers.length === count) await once(this.process.stdout, "data");
		assert.ok(this.answers.at(-1).ok, this.answers.at(-1).error);
		return this.answers.at(-1);
	}

	async end() {
		this.process.stdin.end();
		await once(this.process, "close");
	}
}

export class Page {
	complaints = [];

	static async open(browser, url, { width = 1400, height = 850 } = {}) {
		const page = Object.assign(new Page(), { tab: await browser.newPage(), url: url.split("#")[0] });
		await page.tab.setViewport({ width, height });
		page.tab.on("console", (message) => page.complaints.push(message.text()));
		page.tab.on("pageerror", (error) => page.complaints.push(String(error)));
		page.tab.on("dialog", (dialog) => page.complaints.push(dialog.message()));
		page.tab.on("request", (request) => request.url().startsWith(page.url) || request.url().startsWith("data:") || page.complaints.push(request.url()));
		await page.tab.goto(url);
		await page.settle();
		return page;
	}

	async settle() {
		await this.tab.waitForFunction(() => document.body.ariaBusy !== "true" && document.getElementById("view").childElementCount, { timeout: PATIENCE_MS, polling: 10 });
	}

	/** Waits until `read`, which runs in the page, gives `expected` or matches it. */
	async expect(read, expected, ...args) {
		const fits = (seen) => (expected instanceof RegExp ? expected.test(seen) : JSON.stringify(seen) === JSON.stringify(expected));
		let seen = await this.tab.evaluate(read, ...args);
		for (const start = Date.now(); !fits(seen) && Date.now() - start < PATIENCE_MS && !this.complaints.length; seen = await this.tab.evaluate(read, ...args)) {
			await new Promise((done) => setTimeout(done, 20));
		}
		assert.ok(fits(seen), `${args} gave ${JSON.stringify(seen)}, not ${expected}; ${this.complaints}`);
	}

	/** The texts of all that match, between bars. */
	text(selector, expected) {
		return this.expect((all) => [...document.querySelectorAll(all)].map((each) => each.textContent.replace(/\s+/g, " ").trim()).join("|"), expected, selector);
	}

	count(selector, expected) {
		return this.expect((all) => document.querySelectorAll(all).length, expected, selector);
	}

	async find(selector, text = "") {
		await this.settle();
		const first = (all, part) => [...document.querySelectorAll(all)].find((each) => each.textContent.replace(/\s+/g, " ").includes(part));
		return this.tab.waitForFunction(first, { timeout: PATIENCE_MS, polling: 10 }, selector, text);
	}

	/** With the mouse, on the first that matches and holds the text. A command of the shell may rebuild it between finding and clicking. */
	async click(selector, text, options) {
		for (const start = Date.now(); ; ) {
			const found = await this.find(selector, text);
			try {
				return await found.click(options);
			} catch (error) {
				if (Date.now() - start > PATIENCE_MS || (await found.evaluate((node) => node.isConnected))) throw error;
			}
		}
	}

	async press(...keys) {
		for (const key of keys) {
			await this.settle();
			await this.tab.keyboard.press(key);
		}
	}

	async close() {
		await this.settle();
		await this.tab.close();
		assert.deepEqual(this.complaints, []);
	}
}

/** Runs the tests once in each browser of $BROWSERS. They get two ways to open a page, each of which calls back. */
export function inEachBrowser(tests) {
	for (const name of (process.env.BROWSERS ?? "chromium firefox").split(" ")) {
		describe(name, () => {
			let browser;
			const folder = mkdtempSync(join(tmpdir(), "hlosh-browser-"));
			before(async () => (browser = await launch(name)));
			after(async () => {
				await browser?.close();
				rmSync(folder, { recursive: true });
			});
			const withShell = (urlOf) => async (commands, hash, body, size) => {
				const shell = new Shell();
				let page;
				try {
					for (const command of commands) await shell.type(command);
					page = await Page.open(browser, `${await urlOf(shell)}#${hash}`, size);
					await body(page, shell);
					await page.close();
				} finally {
					if (page && !page.tab.isClosed()) await page.tab.close();
					await shell.end();
				}
			};
			const inspect = withShell(async (shell) => (await shell.type(":inspect")).url);
			const report = withShell(async (shell) => "file://" + (await shell.type(`:report ${join(folder, "report.html")}`)).path);
			tests({ name, inspect, report });
		});
	}
}
