// The views that are text: the diff, the tables, and one instruction's details.

/** @param {string[]} lines @param {string} query @returns {number} How many lines are shown. */
function showDiff(lines, query) {
	/** @type {Record<string, string>} */
	const classes = { "+": "added", "-": "removed", " ": "" };
	const shown = lines.filter((line) => !query || textMatches(line, query));
	const rows = shown.map((line) => element("div", classes[line[0]] ?? "place", line));
	byId("view").replaceChildren(lines.length ? element("div", "diff", ...rows) : element("p", "empty", "The text is the same."));
	return shown.length;
}

/**
 * @param {Table} table @param {Instruction[]} instructions @param {string} query @param {Actions} actions
 * @returns {number} How many rows are shown.
 */
function showTable(table, instructions, query, actions) {
	/** @param {string} tag @param {string[]} texts */
	const row = (tag, texts) =>
		element("tr", "", ...texts.map((text, i) => element(tag, i > 0 && i <= table.numeric ? "number" : "", text)));
	const shown = table.rows.filter((each) => !query || textMatches(`${each.cells} ${instructions[each.instruction].text}`, query));
	const body = element("tbody", "");
	for (const { instruction, cells } of shown) {
		const made = body.appendChild(row("td", cells));
		made.addEventListener("click", () => {
			for (const other of body.children) other.classList.toggle("chosen", other === made);
			actions.inspect(instructions[instruction]);
		});
	}
	const sheet = element("div", "sheet", ...table.notes.map((note) => element("p", "", note)));
	if (table.curve?.length) sheet.append(plot(table.curve, table.curve.indexOf(Math.max(...table.curve))));
	if (shown.length) sheet.append(element("table", "", element("thead", "", row("th", table.columns)), body));
	byId("view").replaceChildren(sheet);
	return shown.length;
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
