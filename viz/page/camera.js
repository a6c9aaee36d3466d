// Pan and zoom. One camera may look through several canvases, which then move together.
import { shape } from "./dom.js";

const LARGEST_FIT = 1.25;
const LEGIBLE_SCALE = 0.85;
const DRAG_PIXELS = 4;
const FIT_MARGIN = 12;

export class Camera {
	/** The point of the drawing that is in the middle of a canvas. */
	x = 0;
	y = 0;
	scale = 1;

	/** @param {{ canvas: HTMLElement, content: SVGElement }[]} panes @param {number} width @param {number} height */
	constructor(panes, width, height) {
		this.panes = panes;
		this.width = width;
		this.height = height;
		this.frame = shape("rect", { class: "frame" });
		this.minimap = shape("svg", { class: "minimap", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" });
		for (const { canvas } of panes) this.listen(canvas);
		for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
			this.minimap.addEventListener(type, (event) => {
				const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.minimap.getScreenCTM()?.inverse());
				if (event.buttons === 1) this.move(point.x, point.y);
			});
		}
		new ResizeObserver(() => this.move(this.x, this.y)).observe(panes[0].canvas);
	}

	/** @param {HTMLElement} canvas */
	listen(canvas) {
		canvas.addEventListener("wheel", (event) => {
			event.preventDefault();
			const box = canvas.getBoundingClientRect();
			this.zoom(Math.exp(-event.deltaY / 500), event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2);
		}, { passive: false });
		/** @type {{ event: PointerEvent, x: number, y: number } | null} */
		let grip = null;
		canvas.addEventListener("pointerdown", (event) => (grip = { event, x: this.x, y: this.y }));
		canvas.addEventListener("pointermove", (event) => {
			if (event.buttons !== 1) grip = null;
			if (!grip) return;
			const [dx, dy] = [event.clientX - grip.event.clientX, event.clientY - grip.event.clientY];
			if (Math.hypot(dx, dy) < DRAG_PIXELS) return;
			// Capturing the pointer keeps the end of a drag from counting as a click on a node.
			canvas.setPointerCapture(event.pointerId);
			this.move(grip.x - dx / this.scale, grip.y - dy / this.scale);
		});
	}

	/** @param {number} x @param {number} y */
	move(x, y, scale = this.scale) {
		Object.assign(this, { x, y, scale });
		const { clientWidth, clientHeight } = this.panes[0].canvas;
		const seen = { x: x - clientWidth / 2 / scale, y: y - clientHeight / 2 / scale, width: clientWidth / scale, height: clientHeight / scale };
		for (const { content } of this.panes) content.setAttribute("transform", `scale(${scale}) translate(${-seen.x} ${-seen.y})`);
		for (const [name, value] of Object.entries(seen)) this.frame.setAttribute(name, String(value));
		this.minimap.classList.toggle("needless", seen.x <= 0 && seen.y <= 0 && seen.x + seen.width >= this.width && seen.y + seen.height >= this.height);
	}

	/** Keeps one point still, which is so many pixels from the middle. @param {number} factor */
	zoom(factor, dx = 0, dy = 0) {
		const scale = Math.min(Math.max(this.scale * factor, 0.02), 6);
		const shift = 1 / this.scale - 1 / scale;
		this.move(this.x + dx * shift, this.y + dy * shift, scale);
	}

	fit() {
		const { clientWidth, clientHeight } = this.panes[0].canvas;
		const scale = Math.min((clientWidth - FIT_MARGIN) / this.width, (clientHeight - FIT_MARGIN) / this.height, LARGEST_FIT);
		this.move(this.width / 2, this.height / 2, Math.max(scale, 0.02));
	}

	/** Shows all of it if that can be read, and otherwise the surroundings of a box. @param {DOMRect} box */
	start(box) {
		this.fit();
		if (this.scale < 0.7 * LEGIBLE_SCALE) this.centre(box, true);
	}

	/** @param {DOMRect} box @param {boolean} staysInside It stops at the drawing's edges. */
	centre(box, staysInside = false) {
		const scale = Math.max(this.scale, LEGIBLE_SCALE);
		const { clientWidth, clientHeight } = this.panes[0].canvas;
		/** @param {number} middle @param {number} seen @param {number} whole */
		const within = (middle, seen, whole) => (!staysInside ? middle : seen >= whole ? whole / 2 : Math.min(Math.max(middle, seen / 2), whole - seen / 2));
		this.move(within(box.x + box.width / 2, clientWidth / scale, this.width), within(box.y + box.height / 2, clientHeight / scale, this.height), scale);
	}

	/** @param {DOMRect[]} boxes */
	drawMinimap(boxes) {
		this.minimap.replaceChildren(...boxes.map(({ x, y, width, height }) => shape("rect", { x, y, width, height })), this.frame);
	}
}
