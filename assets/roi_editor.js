// Drawing and changing the ROIs of one image, by pointer or keyboard.
gazediff.RoiEditor = class {
  static SIDES = [[-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]];
  static ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
  static SLIP_PX = 4; // On screen. A shorter drag is a click.

  constructor(root, setup) {
    const {width, height} = setup.picture;
    Object.assign(this, {root, setup, entries: [], current: null, tool: "select", corners: [], view: {x: 0, y: 0, width, height}});
    this.edits = gazediff.RoiEdits.of(setup.study);
    const [above, middle, below] = [".roi-top", ".roi-canvas", ".roi-bottom"].map(place => root.querySelector(place));
    for (const place of [above, middle, below]) place.replaceChildren();
    this.picture = new gazediff.RoiPicture(middle, setup.picture);
    this.layer = gazediff.svg("g", {}, this.picture.root);
    this.toolbar = new gazediff.RoiToolbar(this, above, below);
    const canvas = this.picture.root;
    canvas.tabIndex = 0;
    canvas.onpointerdown = event => event.button || this.press(event);
    canvas.onpointermove = event => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = () => this.release();
    canvas.ondblclick = () => this.closePolygon();
    canvas.onwheel = event => (event.ctrlKey || event.metaKey) && (event.preventDefault(), this.zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, this.pointer(event)));
    root.onkeydown = event => event.target.matches("input, select") || this.key(event);
    this.resizes = new ResizeObserver(() => this.draw());
    this.resizes.observe(canvas);
    this.edits.onChange = () => this.refresh();
  }

  // Whatever is half done is finished, as far as it makes a shape.
  finish() {
    this.toolbar.commit();
    this.release();
    this.closePolygon();
  }

  close() {
    this.finish();
    this.resizes.disconnect();
  }

  get pxPerScreenPx() {
    return 1 / (this.picture.root.getScreenCTM()?.a || 1);
  }

  refresh() {
    this.entries = this.edits.entriesOn(this.setup.stimulus);
    this.current = this.entries.find(entry => gazediff.RoiEdits.isSame(entry, this.current)) ?? null;
    this.draw();
  }

  // From the keyboard a tool places a shape in the middle, for the fields and arrow keys to adjust.
  choose(tool, byKeyboard) {
    Object.assign(this, {tool, corners: []});
    if (byKeyboard && tool !== "select") {
      const {width, height} = this.setup.picture, at = (x, y) => [Math.round(x * width), Math.round(y * height)];
      const polygon = [at(0.4, 0.6), at(0.5, 0.4), at(0.6, 0.6)], name = this.setup.newName;
      this.change(null, tool === "polygon" ? {name, polygon} : gazediff.geometry.between(name, tool, at(0.4, 0.4), at(0.6, 0.6)));
      this.picture.root.focus();
    }
    this.draw();
  }

  select(entry) {
    this.toolbar.commit();
    this.current = entry ?? null;
    this.refresh();
  }

  change(before, after) {
    Object.assign(this, {current: after, tool: "select"});
    if (!gazediff.RoiEdits.isSame(before, after)) this.edits.make([{stimulus: this.setup.stimulus, before, after}]);
    this.refresh();
  }

  // After an undo or redo, what it changed is brought into view.
  reversed(changes) {
    const own = changes.find(each => each.stimulus === this.setup.stimulus);
    if (own) this.select(own.after);
    else if (changes.length && changes.every(each => each.stimulus === changes[0].stimulus)) gazediff.address.set({image: changes[0].stimulus});
  }

  zoom(factor, around) {
    const {view, setup: {picture}} = this, box = this.current && gazediff.geometry.boxOf(this.current);
    const [x, y] = around ?? (box ? [box.cx, box.cy] : [view.x + view.width / 2, view.y + view.height / 2]);
    const shrink = Math.min(picture.width, Math.max(picture.width / 20, view.width / factor)) / view.width;
    this.look({x: x - (x - view.x) * shrink, y: y - (y - view.y) * shrink, width: view.width * shrink, height: view.height * shrink});
  }

  look({x, y, width, height}) {
    const {picture} = this.setup, within = (value, most) => Math.max(0, Math.min(value, most));
    this.view = {x: within(x, picture.width - width), y: within(y, picture.height - height), width, height};
    this.picture.root.setAttribute("viewBox", Object.values(this.view).join(" "));
    this.draw();
  }

  pointer(event) {
    const {x, y} = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.picture.root.getScreenCTM().inverse());
    return [x, y].map(gazediff.geometry.tenth);
  }

  isNear(first, second, screenPx = gazediff.RoiEditor.SLIP_PX) {
    return Math.hypot(first[0] - second[0], first[1] - second[1]) < screenPx * this.pxPerScreenPx;
  }

  press(event) {
    const {between, shifted} = gazediff.geometry, start = this.pointer(event), {newName} = this.setup;
    let {reshape, entry} = event.target;
    if (this.toolbar.typed.size) {  // That changes the selected shape, and its handles with it.
      const wasSelected = reshape || entry === this.current;
      this.toolbar.commit();
      if (wasSelected) [reshape, entry] = [null, this.current];
    }
    this.picture.root.focus({preventScroll: true});
    if (this.tool === "polygon") {
      if (this.corners.length > 2 && this.isNear(start, this.corners[0], 9)) return this.closePolygon();
      if (!this.corners.length || !this.isNear(start, this.corners.at(-1))) this.corners.push(start);
      return this.draw();
    }
    if (this.tool !== "select") {
      this.drag = {before: null, start, shapeAt: at => between(newName, this.tool, start, at)};
    } else {
      if (!reshape) this.select(entry);
      const before = this.current;
      if (before) this.drag = {before, start, shapeAt: reshape || (at => shifted(before, at[0] - start[0], at[1] - start[1]))};
      else this.grip = start;
    }
    this.picture.root.setPointerCapture(event.pointerId);
    this.draw();
  }

  move(event) {
    const [x, y] = (this.hover = this.pointer(event));
    if (this.grip) return this.look({...this.view, x: this.view.x + this.grip[0] - x, y: this.view.y + this.grip[1] - y});
    if (this.drag && (this.drag.after || !this.isNear(this.hover, this.drag.start))) this.drag.after = this.drag.shapeAt(this.hover);
    if (this.drag || this.corners.length) this.draw();
  }

  release() {
    const {before, after} = this.drag || {};
    this.drag = this.grip = null;
    if (after) this.change(before, after);
  }

  closePolygon() {
    if (this.corners.length > 2) this.change(null, {name: this.setup.newName, polygon: this.corners.splice(0)});
  }

  undoKey(event) {
    const command = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (command !== "y" && command !== "z") return;
    event.preventDefault();
    this.reversed(command === "y" || event.shiftKey ? this.edits.redo() : this.edits.undo());
  }

  key(event) {
    const arrow = gazediff.RoiEditor.ARROWS[event.key], step = event.shiftKey ? 10 : 1;
    if (event.key === "Escape") (this.drag = null), this.choose("select");
    else if (event.key === "Enter" && this.corners.length) this.closePolygon();
    else if (["Delete", "Backspace"].includes(event.key)) this.change(this.current, null);
    else if (arrow && this.current) this.change(this.current, gazediff.geometry.shifted(this.current, arrow[0] * step, arrow[1] * step));
    else return;
    event.preventDefault();
  }

  draw() {
    const {svg, geometry: {boxOf, pathOf}, RoiEdits: {isSame}} = gazediff, shown = this.drag?.after || this.current;
    const area = entry => boxOf(entry).rx * boxOf(entry).ry, isStuck = this.edits.state[0] === "unsaved";
    this.layer.replaceChildren();
    // Small shapes go on top, where they can be picked.
    for (const entry of this.entries.toSorted((a, b) => area(b) - area(a))) {
      const isUnsaved = isStuck && this.edits.unsaved.some(each => isSame(each.after, entry));
      const kind = `shape ${entry === this.current ? "selected" : ""} ${isUnsaved ? "unsaved" : ""}`;
      const path = Object.assign(svg("path", {d: pathOf(entry === this.current && this.drag?.before ? shown : entry), class: kind}, this.layer), {entry});
      svg("title", {}, path).textContent = entry.name;
    }
    if (this.drag?.after && !this.drag.before) svg("path", {d: pathOf(shown), class: "shape selected"}, this.layer);
    if (this.corners.length) svg("path", {d: `M${[...this.corners, this.hover].filter(Boolean).join("L")}`, class: "shape selected"}, this.layer);
    if (this.current && this.tool === "select") this.drawHandles(this.current, shown);
    this.root.dataset.tool = this.tool;
    this.toolbar.draw(shown);
  }

  drawHandles(entry, shown) {
    const {svg, geometry: {boxOf, pointOf, resized, rotated}} = gazediff, box = boxOf(shown), px = this.pxPerScreenPx;
    const handle = ([cx, cy], kind, reshape) => {
      const r = (kind === "corner" ? 4 : 6) * px;
      Object.assign(svg("circle", {cx, cy, r, class: `handle ${kind}`}, this.layer), {reshape});
    };
    // A polygon's box stands a little off, so that its handles do not hide the corners.
    const gap = shown.polygon ? 12 * px : 0, outer = {...box, rx: box.rx + gap, ry: box.ry + gap};
    const knob = pointOf({...outer, ry: outer.ry + 24 * px}, [0, -1]);
    svg("path", {d: `M${pointOf(outer, [0, -1])}L${knob}`, class: "stem"}, this.layer);
    handle(knob, "turn", at => rotated(entry, at));
    for (const side of gazediff.RoiEditor.SIDES) {
      handle(pointOf(outer, side), "size", at => resized(entry, side, at.map((value, axis) => value - side[axis] * gap)));
    }
    shown.polygon?.forEach((point, n) => handle(point, "corner", at => ({...entry, polygon: entry.polygon.with(n, at)})));
  }
};

(() => {
  const TEXT_FIELDS = "textarea, input:not([type=range], [type=radio], [type=checkbox])";
  let editor = null, overlay = null, step = 0;

  function paint() {
    if (overlay && overlay.stimulus === editor?.setup.stimulus) editor.picture.show(overlay, step);
    else editor?.picture.marks.replaceChildren();
  }

  gazediff.showMargin = shownStep => ((step = shownStep), paint());
  gazediff.widgets.overlay = (_element, own) => {
    overlay = own;
    paint();
    return () => ((overlay = null), paint());
  };

  // While the image stays, so does the editor, with its selection, its zoom and any drag.
  gazediff.widgets.editor = (_element, setup) => {
    const root = document.querySelector(".roi-editor");
    if (!editor?.picture.root.isConnected || editor.setup.stimulus !== setup.stimulus || editor.setup.study !== setup.study) {
      editor?.close();
      editor = new gazediff.RoiEditor(root, setup);
      paint();
    }
    editor.setup = setup;
    editor.edits.read(setup.stimulus, setup.entries, setup.readAt);
    editor.refresh();
  };
  for (const name of ["gazediff-leaving", "popstate"]) addEventListener(name, () => editor?.finish());

  // Undo works wherever the focus is on the page, except where text has an undo of its own.
  addEventListener("keydown", event => editor?.picture.root.isConnected && !event.target.matches(TEXT_FIELDS) && editor.undoKey(event));

  // Longer or shorter words above must not move the picture or the slider from under a pointer that is down.
  function holdStill(isHeld) {
    for (const each of document.querySelectorAll(".roi-above")) {
      Object.assign(each.style, {height: isHeld ? `${each.getBoundingClientRect().height}px` : "", overflow: isHeld ? "hidden" : ""});
    }
  }
  addEventListener("pointerdown", ({target, button}) => !button && target.closest(".roi-canvas, .margin-control") && holdStill(true));
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => holdStill(false));
})();
