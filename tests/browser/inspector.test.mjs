import assert from "node:assert/strict";
import { test } from "node:test";
import { inEachBrowser } from "./harness.mjs";

const LAYERS = [":load examples/layers/dump"];
const TRAIN = [":load examples/train_step.hlo"];
const cameras = () => [...document.querySelectorAll(".canvas > svg > g")].map((group) => group.getAttribute("transform"));
const hash = () => decodeURIComponent(location.hash);

inEachBrowser(({ name, inspect }) => {
	test("the first screen is the model, whose boxes open down to instructions", () => inspect(LAYERS, "", async (page) => {
		await page.text(".box.depth0 b", "layer* ×3");
		await page.text(".totals dl", /1\.16 Tflops.*18\.5 GiBat peak/);
		await page.click(".switch a", "at peak");
		await page.text(".parts a", /^layer\* ×318\.5 GiB\|arguments/);
		await page.click(".parts a", "layer*");
		await page.click(".parts a", "attention");
		await page.text(".crumbs a", "jit_loss|layer* ×3|attention ×3");
		await page.click(".box", "layers.py:11");
		await page.text("#matches .code", /exponential/);
		await page.tab.evaluate(() => history.go(-3));
		await page.text(".crumbs a", "jit_loss");
	}));

	test("the graph can be walked, widened and opened", () => inspect(TRAIN, "tab=graph&focus=main:%25summed&radius=1", async (page) => {
		await page.count(".instruction", 3);
		await page.click("button", "wider");
		await page.expect(() => document.querySelectorAll(".instruction").length > 3, true);
		await page.click(".instruction", "%averaged");
		await page.text(".caption b", "Around %averaged in %main");
		await page.text("#panel h2", "%averaged");
		await page.click(".stub", "%");
		await page.text(".caption b", /^Around %(?!averaged)/);
		await page.tab.evaluate(() => (location.hash = "tab=graph&focus=main:%25loop&radius=1"));
		await page.click(".opener");
		await page.text(".cluster", /loop body %body/);
		await page.text(".instruction.chosen text:first-of-type", "%loop");
		await page.press("o");
		await page.count(".cluster", 0);
	}));

	test("the camera pans and zooms, and the minimap moves it", () => inspect(LAYERS, "tab=graph", async (page) => {
		const changes = async (act) => {
			const before = await page.tab.evaluate(cameras);
			await act();
			await page.expect(`(${cameras})()[0] !== "${before[0]}"`, true);
		};
		await page.tab.mouse.move(100, 500);
		await changes(() => page.tab.mouse.wheel({ deltaY: -200 }));
		await changes(async () => {
			await page.tab.mouse.down();
			await page.tab.mouse.move(200, 400, { steps: 3 });
			await page.tab.mouse.up();
		});
		await changes(() => page.click(".minimap:not(.needless)"));
		await page.count("#panel[hidden]", 1);
	}));

	test("each overlay has a legend of the colours that it uses", () => inspect([...TRAIN, ":run cpu-layout-assignment"], "tab=graph&focus=body:%25copy", async (page) => {
		const legends = { layout: /row-major.*copy/, replication: /unique/, cost: /25% or more/, memory: /or more|to 25%/, change: /created/ };
		for (const [overlay, legend] of Object.entries(legends)) {
			await (await page.find('select[aria-label="Colour"]')).select(overlay);
			await page.text(".legend", legend);
			await page.settle();
			await page.expect(() => {
				const fills = new Set([...document.querySelectorAll(".instruction > path")].map((path) => getComputedStyle(path).fill));
				fills.delete("rgb(255, 255, 255)");
				const swatches = new Set([...document.querySelectorAll(".swatch")].map((swatch) => swatch.style.backgroundColor));
				return fills.size > 0 && [...fills].sort().join() === [...swatches].sort().join();
			}, true);
		}
	}));

	test("the panel explains an instruction, lights its chain, and tries a remedy", () => inspect([":load examples/dump", ":goto layout-assignment"], "tab=graph&sel=main.1:%25copy", async (page, shell) => {
		await page.text("#panel > .answer .row > :first-child", /in\|operands\|users\|size\|layout\|replication\|source/);
		await page.text("#panel summary", "Why this copy|Why it is alive|Why this type|Why this layout|Why this replication|Blame");
		await page.text("#panel details", /created by layout-assignment/);
		await page.text(".instruction.lit text:first-of-type", /%transpose.*%convolution/);
		await page.click("#panel details a", "Draw the chain");
		await page.text(".caption b", "Why %copy is there");
		await page.click("#panel .row a", "%transpose");
		await page.text("#panel > .answer", /dimensions\{0,2,3,1\}/);
		await page.tab.evaluate(() => history.back());
		await page.click(".remedy button");
		await page.text("#revision", /^12 · cpu-layout-assignment/);
		assert.match(shell.notes, /inspector> :pin /);
		assert.equal((await shell.type(":copies")).count, 2);
	}));

	test("search takes filters, and steps through matches in any computation", () => inspect(TRAIN, "tab=graph", async (page) => {
		await page.press("/");
		await page.tab.keyboard.type("op=dot bytes>1KiB");
		await page.text("#matches .answer", /in %body.*in %main.*3 matches/);
		await page.press("Enter");
		await page.text(".instruction.chosen.found text:first-of-type", "%guess");
		await page.press("Enter", "Enter");
		await page.text(".instruction.chosen text:first-of-type", "%output");
		await page.tab.keyboard.type(" colour=red");
		await page.text("#matches .error", /no filter named 'colour'/);
	}));

	test("before and after move together, with matched nodes linked", () => inspect([...TRAIN, ":run cse,dce", ":goto 2"], "tab=change", async (page, shell) => {
		await page.text(".caption b", "0 added, 1 removed, 1 changed");
		await page.press("+");
		const [before, after] = await page.tab.evaluate(cameras);
		assert.equal(before, after);
		await page.press("f");
		await page.click(".canvas:nth-child(2) .instruction", "~ operand");
		await page.count(".instruction.chosen", 2);
		await page.click(".canvas:first-child .instruction", "removed");
		await page.text("#panel .title", /%error\.1see revision 1/);
		await (await page.find('select[aria-label="From"]')).select("3");
		await page.text(".caption b", /^[1-9] added, 0 removed/);
		await page.click(".switch a", "text");
		await page.text(".code .added", /worst/);
		await page.tab.evaluate(() => (location.hash = "tab=change"));
		await shell.type(":step dce");
		await shell.type(":step");
		await page.text(".canvas:first-child", /Before: step 1 of/);
	}));

	test("it follows the shell and keeps its place, and its buttons are the shell's commands", () => inspect([], "tab=graph&sel=main:%25summed", async (page, shell) => {
		await page.text("#view", /No module is loaded/);
		await shell.type(TRAIN[0]);
		await page.text("#panel h2", "%summed");
		await (await page.find('select[aria-label="Pass"]')).select("dce");
		await page.click("header button", "Step");
		await page.text("header", /2 · dcestep 1 of 3/);
		await page.text("#banner", /\w/);
		await page.click("header button", "Step");
		await page.text("header", /step 2 of 3/);
		await page.click("header button", "Back");
		await page.text("header", /step 1 of 3/);
		assert.deepEqual(shell.answers.slice(-3).map(({ command }) => command), ["step", "step", "back"]);
		await shell.type(":undo");
		await page.text("#revision", "1 · input");
		await page.text(".instruction.chosen text:first-of-type", "%summed");
		await shell.type(":load examples/dump");
		await page.text("#revision", "11 · scheduler");
	}));

	test("the history is a tree with its figures", () => inspect([...TRAIN, ":run cse", ":goto 1", ":run cpu-layout-assignment"], "tab=history", async (page, shell) => {
		await page.text(".revisions > :last-child > *", /^3cpu-layout-assignment\|\d+ \+\d+\|1 \+1\|3\|[\d.]+ KiB\|change$/);
		await page.expect(() => new Set([...document.querySelectorAll(".tree circle")].map((dot) => dot.getAttribute("cx"))).size, 2);
		await page.click(".revision a", "change");
		await page.text("#banner", /looking at revision 2, while the shell is at 3/);
		await page.click("#tabs a", "History");
		await page.click(".revision button", "input");
		await page.text("#revision", "1 · input");
		assert.equal(shell.answers.at(-1).command, "goto");
	}));

	test("tables sort, group and open, and the curve leads to what is alive", () => inspect(LAYERS, "tab=cost", async (page, shell) => {
		await page.click("th button", "bytes accessed");
		const { rows } = await shell.type(":cost --sort bytes --top 1");
		await page.expect(() => document.querySelector("tbody tr").dataset.to.split("%")[1], rows[0].instruction);
		await page.click("#tabs a", "Memory");
		await page.click(".switch a", "scope");
		await page.click("tbody tr", "layer*/mlp, 3 times");
		await page.text(".chip", "only layer*/mlp ✕");
		await page.click("tbody tr");
		await page.text("#panel", /scopelayer\d\/mlp/);
		await page.click(".plot", "", { offset: { x: 3, y: 50 } });
		await page.text("#view .answer", /in use at position 0,/);
	}));

	test("the first screen opens with the findings", () => inspect([":load examples/decode/dump"], "", async (page) => {
		await page.text(".findings", /the argument `cache` is copied/);
		await page.click(".findings a", "%copy.3");
		await page.expect(hash, /sel=.*copy\.3/);
	}));

	test("a profile gives a flame graph, whose bars lead to their instructions", () => inspect([":load examples/embed/profile"], "tab=time", async (page) => {
		await page.expect(() => [...document.querySelectorAll(".flame .box b")].map((name) => name.textContent), ["jit_embed", "embed", "embed.py:14", "embed.py:15"]);
		await page.click(".flame .box", "embed.py:14");
		await page.text("#matches .code", /dot/);
	}));

	test("a line of the source leads to its instructions", () => inspect(LAYERS, "tab=source", async (page) => {
		await page.click("tr.leads", "jax.nn.softmax(scores / 8)");
		await page.text("#matches .code", /exponential/);
		await page.expect(hash, /q=source=layers.py:11/);
	}));

	test("the keyboard alone gets everywhere, at 900 pixels", () => inspect(TRAIN, "", async (page) => {
		await page.press("2", "/");
		await page.tab.keyboard.type("summed");
		await page.text("#matches", /1 match/);
		await page.press("Enter", "Escape", "ArrowDown");
		await page.text("#panel h2", "%averaged");
		await page.press("ArrowUp", "Enter", "[");
		await page.expect(hash, /radius=2/);
		await page.settle();
		await page.expect(() => document.documentElement.scrollWidth <= innerWidth && document.getElementById("view").clientWidth > 500, true);
		await page.press("s");
		await page.text("#revision", /^2 · /);
		await page.press(",");
		await page.text("#revision", "1 · input");
		await page.press("?");
		await page.count("dialog[open]", 1);
		await page.press("Escape", "5", "Tab");
		await page.expect(() => document.activeElement.matches("a, button, input, select, summary, [tabindex]"), true);
	}, { width: 900, height: 700 }));

	test("it has a dark mode", () => inspect(TRAIN, "tab=graph", async (page) => {
		const paper = () => getComputedStyle(document.body).backgroundColor;
		await page.expect(paper, "rgb(255, 255, 255)");
		// Firefox cannot be told to prefer the dark while it runs.
		if (name === "firefox") await page.tab.evaluate(() => (document.documentElement.style.colorScheme = "dark"));
		else await page.tab.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
		await page.expect(paper, "rgb(23, 25, 28)");
	}));

	test("markup in a module stays text", () => inspect([":load tests/data/awkward-text.hlo"], "tab=cost&by=op_name", async (page) => {
		await page.text("#view", /<img src=x/);
		await page.click("#tabs a", "Graph");
		await page.text(".canvas", /<\/text><\/svg><\/script>&amp;/);
		await page.click(".instruction", "parameter");
		await page.text("#panel", /<\/script><script>alert\(1\)<\/script>/);
		await page.count("img, script", 2);
	}));
});
