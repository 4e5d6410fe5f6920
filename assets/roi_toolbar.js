// The ROI editor's buttons and fields.
gazediff.RoiToolbar = class {
  static HINTS = {
    select: "Drag a shape or its handles; the top one turns it. Shapes of one name are one ROI. Drag the picture to move a zoomed view.",
    polygon: "Click each corner, then the first one again. Escape cancels.",
  };

  constructor(editor, above, below) {
    const {add, button} = gazediff;
    Object.assign(this, {editor, typed: new Set()});
    this.tools = add("div", above, {className: "roi-tools"});
    for (const tool of ["Select", "Ellipse", "Rectangle", "Polygon"]) {
      button(this.tools, tool, event => editor.choose(tool.toLowerCase(), !event.detail)).dataset.tool = tool.toLowerCase();
    }
    this.deleteButton = button(this.tools, "Delete", () => editor.change(editor.current, null));
    this.undoButton = button(this.tools, "Undo", () => editor.reversed(editor.edits.undo()));
    this.redoButton = button(this.tools, "Redo", () => editor.reversed(editor.edits.redo()));
    for (const [text, title, factor] of [["+", "Zoom in", 1.5], ["−", "Zoom out", 1 / 1.5]]) button(this.tools, text, () => editor.zoom(factor), {title});
    this.addFields(add("div", below, {className: "roi-fields"}));
    this.addFiles(add("div", below, {className: "controls roi-files"}));
    this.notes = add("div", below, {className: "roi-imported caption", role: "status", tabIndex: 0, hidden: true});
    this.hint = add("p", below, {className: "caption"});
  }

  addFields(row) {
    const {field} = gazediff, typing = {oninput: ({target}) => this.typed.add(target), onchange: () => this.commit()};
    this.list = field(row, "Shape", "select", {onchange: () => this.editor.select(this.editor.entries[this.list.selectedIndex - 1])});
    this.name = field(row, "Name", "input", typing);
    const numbers = [["x", "cx", 1], ["y", "cy", 1], ["Width", "rx", 2], ["Height", "ry", 2], ["Angle", "angle_deg", 1]];
    this.numbers = numbers.map(([text, key, factor]) => ({key, factor, input: field(row, text, "input", {type: "number", step: "any", ...typing})}));
  }

  addFiles(row) {
    const {add, post} = gazediff, {editor} = this, {stimulus, images, study} = editor.setup, search = `?study=${study}`;
    new gazediff.RoiImport(this, row);
    for (const kind of ["csv", "json"]) {
      add("a", row, {href: `/download/rois.${kind}${search}`, download: `rois.${kind}`, textContent: `Export ${kind.toUpperCase()}`, className: "btn btn-sm"});
    }
    const others = images.filter(name => name !== stimulus);
    this.copier = add("select", row, {className: "form-select form-select-sm", ariaLabel: "Copy to", hidden: !others.length, onchange: () => {
      const to = this.copier.selectedIndex === 1 ? others : [this.copier.value];
      const entries = editor.entries.filter(entry => !editor.current || entry.name === editor.current.name);
      this.copier.selectedIndex = 0;
      this.apply(post("rois/copy", {search, stimulus, entries, to}));
    }});
    this.copier.append(new Option("Copy to…"), new Option("All other images"), ...others.map(name => new Option(name, name)));
    this.state = add("span", row, {role: "status"});
  }

  say(textContent) {
    Object.assign(this.notes, {hidden: false, textContent});
  }

  async apply(asked) {
    const reply = await asked.catch(error => ({problem: error.message}));
    this.say(reply.problem ?? reply.notes.join(" "));
    this.editor.edits.make(reply.changes ?? []);
  }

  // What is typed belongs to the shape that the fields show. It is applied before anything else can happen.
  commit() {
    const {editor, typed} = this, before = editor.current;
    if (!typed.size || !before) return typed.clear();
    const box = this.numbers.filter(({input}) => typed.has(input) && input.value !== "").map(({input, key, factor}) => [key, input.value / factor]);
    const name = (typed.has(this.name) && this.name.value.trim()) || before.name;
    typed.clear();
    editor.change(before, {...(box.length ? gazediff.geometry.withBox(before, Object.fromEntries(box)) : before), name});
  }

  draw(shown) {
    const {boxOf, kindOf, tenth} = gazediff.geometry, {tool, current, entries, edits} = this.editor;
    for (const each of this.tools.querySelectorAll("[data-tool]")) each.ariaPressed = each.dataset.tool === tool;
    this.deleteButton.disabled = this.name.disabled = !current;
    this.undoButton.disabled = !edits.undos.length;
    this.redoButton.disabled = !edits.redos.length;
    this.copier.disabled = !entries.length;
    this.copier.options[0].text = current ? `Copy “${current.name}” to…` : "Copy all to…";
    const names = ["None", ...entries.map(entry => `${entry.name} (${kindOf(entry)})`)];
    if (String(names) !== this.listed) this.list.replaceChildren(...names.map(text => new Option(text)));
    this.listed = String(names);
    this.list.selectedIndex = entries.indexOf(current) + 1;
    const fill = (input, value) => this.typed.has(input) || input.value === String(value) || (input.value = value);
    fill(this.name, shown?.name ?? "");
    for (const {input, key, factor} of this.numbers) {
      input.disabled = !current;
      fill(input, shown ? tenth(boxOf(shown)[key] * factor) : "");
    }
    const [kind, words] = edits.state;
    Object.assign(this.state, {className: `save-state ${kind}`, textContent: words});
    this.hint.textContent = gazediff.RoiToolbar.HINTS[tool] ?? `Drag across the picture to draw the ${tool}.`;
  }
};
