// node screenshot.mjs FILE.png HASH COMMAND...: the inspector after those commands, for the manual.
import { launch, Page, Shell } from "./harness.mjs";

const [path, hash, ...commands] = process.argv.slice(2);
const [browser, shell] = [await launch("chromium"), new Shell()];
try {
	for (const command of commands) await shell.type(command);
	const page = await Page.open(browser, `${(await shell.type(":inspect")).url}#${hash}`, { width: 1280, height: 720 });
	await page.tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
	await page.tab.screenshot({ path });
	await page.close();
} finally {
	await browser.close();
	await shell.end();
}
