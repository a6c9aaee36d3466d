// The views that are text: the diff, the answers, and one instruction's details.

/** @param {string[]} lines @param {string} query @returns {number} How many lines are shown. */
function showDiff(lines, query) {
	/** @type {Record<string, string>} */
	const classes = { "+": "added", "-": "removed", " ": "" };
	const shown = lines.filter((line) => !query || textMatches(line, query));
	const rows = shown.map((line) => element("div", classes[line[0]] ?? "place", line));
	byId("view").replaceChildren(lines.length ? element("div", "diff", ...rows) : element("p", "empty", "The text is the same."));
	return shown.length;
}

/** @param {Table} table @param {Instruction[]} instructions @param {string} query @param {Actions} actions */
function tableOf(table, instructions, query, actions) {
	/** @param {string} tag @param {string[]} texts */
	const row = (tag, texts) => element("tr", "", ...texts.map((text, i) => element(tag, table.numeric[i] ? "number" : "", text)));
	const body = element("tbody", "");
	for (const { instruction: number, cells } of table.rows) {
		const instruction = number === undefined ? undefined : instructions[number];
		if (query && !textMatches(`${cells} ${instruction?.text ?? ""}`, query)) continue;
		const made = body.appendChild(row("td", cells));
		if (!instruction) continue;
		made.classList.add("clickable");
		made.addEventListener("click", () => {
			for (const other of body.children) other.classList.toggle("chosen", other === made);
			actions.inspect(instruction);
		});
	}
	return body.children.length ? element("table", "", element("thead", "", row("th", table.columns)), body) : "";
}

/**
 * @param {Sheet} blocks @param {Instruction[]} instructions @param {string} query @param {Actions} actions
 * @returns {number} How many rows are shown.
 */
function showSheet(blocks, instructions, query, actions) {
	const sheet = element("div", "sheet");
	for (const { text, table, curve } of blocks) {
		if (text) sheet.append(element("p", "", text));
		if (table) sheet.append(tableOf(table, instructions, query, actions));
		if (curve?.length) sheet.append(plot(curve, curve.indexOf(Math.max(...curve))));
	}
	byId("view").replaceChildren(sheet);
	return sheet.querySelectorAll("tbody tr").length;
}

/** @param {Instruction | undefined} instruction @param {() => void} close */
function showDetails(instruction, close) {
	const panel = byId("details");
	panel.hidden = !instruction;
	if (!instruction) return;
	const facts = element("dl", "");
	for (const [heading, lines] of Object.entries(instruction.facts)) {
		facts.append(element("dt", "", heading), ...lines.map((line) => element("dd", "", line)));
	}
	panel.replaceChildren(
		button(close, "×"),
		element("h3", "", `%${instruction.name}`),
		element("span", "faint", `in %${instruction.computation}`),
		element("pre", "", instruction.text),
		facts,
	);
}
