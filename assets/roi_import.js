// The ROI editor's import of a file or a folder, and the form that says how to read it again.
gazediff.RoiImport = class {
  constructor(toolbar, row) {
    const {add, button} = gazediff;
    this.toolbar = toolbar;
    const chooser = add("input", row, {type: "file", hidden: true, onchange: () => {
      const files = [...chooser.files];
      chooser.value = "";  // So that the same file can be chosen again.
      if (files.length) toolbar.apply(this.take(files));
    }});
    for (const [text, webkitdirectory] of [["Import", false], ["Import folder", true]]) {
      button(row, text, () => Object.assign(chooser, {webkitdirectory}).click());
    }
    this.form = add("details", row.parentNode, {className: "roi-reading", hidden: true});
  }

  async take(files) {
    const batch = crypto.randomUUID();
    this.form.hidden = true;
    for (const [index, file] of files.entries()) {
      this.toolbar.say(`Uploading ${index + 1} of ${files.length}: ${file.name}`);
      const name = file.webkitRelativePath || file.name;
      const response = await fetch(`/upload/${batch}?${new URLSearchParams({name})}`, {method: "PUT", body: file});
      if (!response.ok) throw new Error(`The upload of ${file.name} failed: ${response.statusText}.`);
      this.upload = await response.json();
    }
    this.drawForm(await gazediff.post("rois/columns", {...this.upload, search: `?study=${this.toolbar.editor.setup.study}`}));
    return this.read();
  }

  // Each upload gets an empty form, so that no choice is carried over unseen.
  drawForm({columns = [], roles = []}) {
    const {add, button, field} = gazediff, {form} = this, {images, importLabels: labels} = this.toolbar.editor.setup;
    const menu = (parent, text, values) => {
      const select = field(parent, text, "select");
      select.append(new Option("Automatic", ""), ...values.map(value => new Option(value === "*" ? "All images" : value, value)));
      return select;
    };
    form.replaceChildren();
    add("summary", form, {textContent: `How ${this.upload.name} is read`});
    const row = add("div", form, {className: "controls"});
    this.fields = {
      stimulus: menu(row, labels.stimulus, ["*", ...images]),
      coordinates: menu(row, labels.coordinates, ["image", "screen"]),
      background: menu(row, labels.background, ["black", "white"]),
      file_names: field(row, labels.file_names, "input", {placeholder: "{roi}/{stimulus}"}),
    };
    this.ignoreTimes = field(row, labels.ignore_times, "input", {type: "checkbox", className: ""});
    const table = add("fieldset", form, {className: "controls", hidden: !columns.length});
    add("legend", table, {textContent: labels.columns});
    this.roles = columns.map(column => [menu(table, column, roles), column]);
    button(form, "Read again", () => this.toolbar.apply(this.read()));
    Object.assign(form, {hidden: false, open: false});
  }

  async read() {
    const {stimulus, study} = this.toolbar.editor.setup;
    const choices = Object.fromEntries(Object.entries(this.fields).map(([name, control]) => [name, control.value]));
    choices.ignore_times = this.ignoreTimes.checked;
    choices.columns = this.roles.filter(([role]) => role.value).map(([role, column]) => [role.value, column]);
    this.toolbar.say(`Reading ${this.upload.name}…`);
    const reply = await gazediff.post("rois/read", {...this.upload, search: `?study=${study}`, stimulus, choices});
    if (reply.problem) this.form.open = true;
    return reply;
  }
};
