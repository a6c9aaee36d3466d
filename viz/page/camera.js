// Pan and zoom over an SVG.

const LARGEST_FIT = 1.3;
const LEGIBLE_SCALE = 0.9;
const DRAG_PIXELS = 4;

class Camera {
	x = 0;
	y = 0;
	scale = 1;
	/** Once the user has moved it, it stays put when the canvas changes size. */
	steered = false;

	/** @param {HTMLElement} canvas @param {SVGSVGElement} svg */
	constructor(canvas, svg) {
		this.canvas = canvas;
		this.width = svg.viewBox.baseVal.width;
		this.height = svg.viewBox.baseVal.height;
		this.content = shape("g", {}, ...svg.children);
		canvas.append(shape("svg", {}, this.content));
		new ResizeObserver(() => {
			if (!this.steered && canvas.isConnected) this.fit(LEGIBLE_SCALE);
		}).observe(canvas);
		canvas.addEventListener("wheel", (event) => {
			event.preventDefault();
			const box = canvas.getBoundingClientRect();
			this.zoom(Math.exp(-event.deltaY / 500), event.clientX - box.left, event.clientY - box.top);
		});
		canvas.addEventListener("pointermove", (event) => {
			const { movementX, movementY } = event;
			if (event.buttons !== 1) return;
			// Capturing the pointer keeps the end of a drag from counting as a click on a node.
			if (Math.hypot(movementX, movementY) >= DRAG_PIXELS) canvas.setPointerCapture(event.pointerId);
			this.move(this.x + movementX, this.y + movementY, this.scale);
		});
	}

	/** @param {number} x @param {number} y @param {number} scale */
	move(x, y, scale) {
		Object.assign(this, { x, y, scale, steered: true });
		this.content.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
	}

	/** Keeps one point of the canvas still. @param {number} factor */
	zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
		const scale = Math.min(Math.max(this.scale * factor, 0.02), 8);
		const ratio = scale / this.scale;
		this.move(x - (x - this.x) * ratio, y - (y - this.y) * ratio, scale);
	}

	/** Shows its whole width, and its whole height too unless that needs a scale below `least`. */
	fit(least = 0) {
		const { clientWidth, clientHeight } = this.canvas;
		const scale = Math.min(clientWidth / this.width, Math.max(clientHeight / this.height, least), LARGEST_FIT);
		this.move((clientWidth - this.width * scale) / 2, 0, scale);
		this.steered = least === 0;
	}

	/** @param {Element} node */
	centre(node) {
		if (this.scale < LEGIBLE_SCALE) this.zoom(LEGIBLE_SCALE / this.scale);
		const box = node.getBoundingClientRect();
		const frame = this.canvas.getBoundingClientRect();
		const x = frame.left + frame.width / 2 - (box.left + box.width / 2);
		const y = frame.top + frame.height / 2 - (box.top + box.height / 2);
		this.move(this.x + x, this.y + y, this.scale);
	}
}
