// The data that hlosh gives the page. repl/views/sheet.c and repl/server/ write it.

/** An instruction as a command names it, in the revision that was asked about unless it says another. */
interface Link { to: string; revision?: number }

interface Run { text: string; style?: string; link?: Link }

/** A line of an answer. With a label it is a row of facts, and `change` is a revision that it tells of. */
interface LineBlock { kind: "line"; runs: Run[]; label?: string; code?: boolean; about?: Link | null; change?: number }

/** A row leads to an instruction, to the rows of its group (`key`), or to a search (`filter`). */
interface TableRow { cells: string[]; figures: number[]; link: Link | null; key: string | null; filter: string | null }

/** Of `total` rows, it holds the first `shown` in each order that the page can sort by. */
interface TableBlock {
	kind: "table";
	columns: { heading: string; numeric: boolean }[];
	rows: TableRow[];
	shown: number;
	total: number;
	listing: boolean;
}

interface CurveBlock { kind: "curve"; columns: { position: number; bytes: number; text: string; bands: number[] }[]; bands: { text: string; detail: string; look: Look }[]; position: number }

interface Look { fill: string; stroke: string }

/** The two sides of a change give a matched instruction the same index. A stub links to what it hides. */
interface GraphNode { id: string; index: number; link: Link | null; stub: boolean; opens: boolean; is_open: boolean; look: Look; value: string }

interface GraphBlock {
	kind: "graph";
	title: string;
	notes: string[];
	legend: { look: Look; text: string }[];
	nodes: GraphNode[];
	edges: [number, number][];
	svg?: string;
	failure?: string;
}

interface Box { name: string; repeats: number; filter: string | null; figures: number[]; texts: string[]; parts: Box[] }
interface BoxesBlock { kind: "boxes"; measures: string[]; root: Box }
interface FlamesBlock { kind: "flames"; root: Box }

type Block = FlamesBlock | LineBlock | TableBlock | CurveBlock | GraphBlock | BoxesBlock | { kind: "remedy"; number: number } | { kind: "more" };

/** `missing` is a question that a report did not ask beforehand. */
interface Answer { blocks: Block[]; error?: string; missing?: boolean }

interface Revision { number: number; parent: number; pass: string; note: string; instructions: number; copies: number; collectives: number }
interface Question { name: string; title: string; groupings: string[] }
type Peak = { bytes: number; text: string } | null;

interface State {
	version: number;
	module: string;
	current: number;
	step: { cursor: number; total: number; reason: string } | null;
	revisions: Revision[];
	modules: string[];
	passes: string[];
	overlays: string[];
	tabs: Question[];
	panels: Question[];
}

/** Its strings are packed: `outline` holds a state and its peaks, and each pack a revision's answers. */
interface ReportData { outline: string; packs: Record<string, string>; note: string }

/** What the URL says. A key that is absent has its default. */
type PlaceKey = "tab" | "rev" | "sel" | "of" | "q" | "focus" | "radius" | "open" | "color" | "why"
	| "from" | "to" | "form" | "box" | "size" | "by" | "key" | "at" | "rows";
type Place = Partial<Record<PlaceKey, string>>;

/** A text, where it leads, and whether that is the current place. */
type Choice = [string, Place, boolean];

/** A view is built anew when one of its keys changes, and is only told when the selection does. */
interface View {
	keys: PlaceKey[];
	build(place: Place): Promise<HTMLElement>;
	shown?(): void;
	selected?(place: Place, isNew: boolean): void;
}
