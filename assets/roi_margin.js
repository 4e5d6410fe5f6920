// The slider of a sweep's margins: on the ROI page, on a slide, and in the offline report.
// Every number and sentence comes ready-made from the library.
gazediff.MarginSlider = class {
  static MOST_JOINED = 60;

  constructor(panel) {
    const {add, button} = gazediff;
    this.panel = panel;
    this.control = add("div");
    const head = add("div", this.control, {className: "margin-head"});
    this.title = add("strong", head);
    this.paperButton = button(head, "Smaller or larger, as Prosser et al. did", () => this.switchAsInPaper());
    this.slider = add("input", this.control, {type: "range", min: 0, ariaLabel: "Margin", oninput: () => this.show(), onchange: () => this.write()});
    this.slider.addEventListener("pointerdown", ({button}) => this.slider.classList.toggle("held", !button));
    for (const name of ["pointerup", "pointercancel"]) this.slider.addEventListener(name, () => this.write());
    this.paperNote = add("p", this.control, {className: "caption", hidden: true});
    this.sentence = add("p", this.control, {className: "margin-sentence"});
    this.eroded = add("p", this.control, {className: "margin-eroded caption"});
    this.table = add("table", null, {className: "margin-table"});
  }

  // New results change what the slider shows, and leave the slider itself in place.
  read(sweep) {
    this.sweep = sweep;
    for (const [place, own] of [[".margin-control", this.control], [".margin-anova", this.table]]) {
      if (own.parentNode !== this.panel.querySelector(place)) this.panel.querySelector(place).replaceChildren(own);
    }
    if (Number(this.slider.max || -1) !== sweep.frames.length - 1) this.slider.max = sweep.frames.length - 1;
    this.paperButton.hidden = !sweep.paper;
    this.paperNote.textContent = sweep.paper?.text ?? "";
    if (sweep.picture) this.addPicture();
    this.follow();
  }

  addPicture() {
    const side = this.panel.parentNode.querySelector(".margin-picture"), choices = this.sweep.pictures ?? [this.sweep];
    const choose = ({picture, overlay}) => {
      side.querySelector(".roi-picture")?.remove();
      Object.assign(this, {picture: new gazediff.RoiPicture(side, picture), overlay});
    };
    side.replaceChildren();
    if (choices.length > 1) {
      const menu = gazediff.field(side, "Image", "select", {onchange: () => (choose(choices[menu.selectedIndex]), this.show())});
      menu.append(...choices.map(each => new Option(each.picture.label)));
    }
    choose(choices[0]);
  }

  // On the ROI page, where the picture is the editor's, the address holds the step for pins and downloads.
  follow() {
    if (!this.slider.matches(".held")) this.slider.value = (!this.sweep.picture && gazediff.address.query().get("step")) || this.sweep.step;
    this.show();
  }

  write() {
    this.slider.classList.remove("held");
    if (!this.sweep.picture) gazediff.address.replace({step: this.slider.value});
  }

  switchAsInPaper() {
    const [smaller, larger] = this.sweep.paper.steps;
    this.slider.value = this.slider.valueAsNumber === smaller ? larger : smaller;
    this.paperNote.hidden = false;
    this.show();
    this.write();
  }

  show() {
    const {add} = gazediff, {sweep} = this, step = this.slider.valueAsNumber, frame = sweep.frames[step];
    const row = (tag, texts) => {
      const line = add("tr");
      for (const textContent of texts) add(tag, line, {textContent});
      return line;
    };
    this.title.textContent = this.slider.ariaValueText = frame.margin;
    this.sentence.textContent = frame.sentence;
    this.eroded.textContent = frame.eroded;
    this.table.replaceChildren(row("th", sweep.headings), ...frame.anova.map(texts => row("td", texts)));
    this.markMeans(frame, this.layerOver("means"));
    this.markCurve(frame, this.layerOver("curve"));
    if (sweep.picture) this.picture.show(this.overlay, step, sweep.drawn);
    else gazediff.showMargin(step);
  }

  // Plotly would take most of 100 ms to move the marks, so they lie on a layer that covers the figure's axes exactly.
  layerOver(name) {
    const {svg} = gazediff, {inset, axes} = this.sweep.plots[name], holder = this.panel.querySelector(`[data-marks=${name}]`);
    const layer = svg("svg", {viewBox: "0 0 1000 1000", preserveAspectRatio: "none", "aria-hidden": true});
    holder?.style.setProperty("inset", inset);  // A drag may outlast the figures.
    holder?.replaceChildren(layer);
    const at = (axis, value) => {
      const {range: [low, high], domain: [start, end], isLog} = axes[axis];
      const share = start + (end - start) * ((isLog ? Math.log10(value) : value) - low) / (high - low);
      return 1000 * (axis === "xaxis" ? share : 1 - share);
    };
    return {at, mark: (kind, d, stroke = "") => (svg("path", {class: kind, d}, layer).style.stroke = stroke)};
  }

  markMeans({people, means}, {at, mark}) {
    const {places, colours} = this.sweep, everyone = [...people.keys()];
    const point = (one, cell) => [at("xaxis", places[one][cell]), at("yaxis", people[one][cell])];
    const having = (...cells) => everyone.filter(one => cells.every(cell => Number.isFinite(people[one][cell])));
    const joins = cell => having(cell, cell + 1).map(one => `M${point(one, cell)}L${point(one, cell + 1)}`);
    if (people.length <= gazediff.MarginSlider.MOST_JOINED) mark("pairs", [...means.keys()].flatMap(joins).join(""));
    means.forEach((mean, cell) => {
      mark("people", having(cell).map(one => `M${point(one, cell)}h0`).join(""), colours[cell]);
      if (mean !== null) mark("mean", `M${at("xaxis", cell - 0.35)} ${at("yaxis", mean)}H${at("xaxis", cell + 0.3)}`, colours[cell]);
    });
  }

  markCurve({x, effect, p}, {at, mark}) {
    mark("cursor", `M${at("xaxis", x)} 0V1000`);
    for (const [axis, y] of [["yaxis2", effect], ["yaxis", p]]) {
      for (const kind of y === null ? [] : ["rim", "marker"]) mark(kind, `M${at("xaxis", x)} ${at(axis, y)}h0`);
    }
  }
};

gazediff.widgets.margins = (element, sweep) => {
  const panel = element.closest(".margin-panel");
  (panel.marginSlider ??= new gazediff.MarginSlider(panel)).read(sweep);
};

// Back and Forward may change the step alone, for which nothing is drawn again.
addEventListener("popstate", () => document.querySelector(".roi-page .margin-panel:has(.marks)")?.marginSlider?.follow());
