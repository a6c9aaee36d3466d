import { test } from "node:test";
import { inEachBrowser } from "./harness.mjs";

inEachBrowser(({ report }) => {
	test("a report has each view of the current revision", () => report([":load examples/layers/dump"], "", async (page) => {
		await page.click(".box", "layers.py:10");
		await page.text("#matches .code", / dot\(/);
		await page.click("#tabs a", "Memory");
		await page.click("tbody tr");
		await page.text("#panel summary", /Blame/);
		await page.click(".switch a", "scope");
		await page.click("tbody tr", "layer*/attention");
		await page.text("tbody tr:first-child", /^2 GiB%/);
		await page.click("#tabs a", "Graph");
		await (await page.find('select[aria-label="Colour"]')).select("cost");
		await page.text(".legend", /1% to 5%/);
		await page.count(".instruction.chosen", 1);
		await page.click("#tabs a", "Source");
		await page.text("#view", /layers.py, without its text/);
		await page.expect(() => document.body.textContent.includes("softmax(scores"), false);
	}));

	test("a report moves through the history, and says what it cannot do", () => report([":load examples/train_step.hlo", ":run cse,dce"], "tab=history", async (page) => {
		await page.text(".revisions .bar:nth-of-type(4)", /^[\d.]+ KiB\|[\d.]+ KiB\|[\d.]+ KiB$/);
		await page.click(".revision a", "change");
		await page.text("#revision", "2 · cse");
		await page.text(".caption b", "0 added, 1 removed, 1 changed");
		await page.click(".canvas:first-child .instruction", "removed");
		await page.text("#panel .code", /subtract\(%output, %targets\)/);
		await page.press(".", "/");
		await page.tab.keyboard.type("all-reduce(");
		await page.text("#matches", /%summed.*filters need :inspect/);
		await page.text("header button", "‹|›");
		await page.click("#tabs a", "Cost");
		await page.click(".switch a", "op_name");
		await page.text("#view .empty", /left that out/);
	}));

	test("markup in a module stays text in a report", () => report([":load tests/data/awkward-text.hlo", ":run dce"], "tab=graph", async (page) => {
		await page.text(".canvas", /<\/text><\/svg><\/script>&amp;/);
		await page.click(".instruction", "parameter");
		await page.text("#panel", /<\/script><script>alert\(1\)<\/script>/);
		await page.click("#tabs a", "Change");
		await page.click(".instruction", "removed");
		await page.text("#panel", /<img src=x/);
		await page.count("img, script", 2);
	}));
});
