// The edits of one study's ROIs. Each names its own picture, and is kept, through a reload too, until it is saved.
// A change is {stimulus, before, after}, and a step of undo is a list of changes.
gazediff.RoiEdits = class {
  static all = new Map();
  static RETRY_MS = 2_000;

  static of(study) {
    if (!this.all.has(study)) this.all.set(study, new this(study));
    return this.all.get(study);
  }

  static isSame(first, second) {
    const text = entry => entry && entry.name + gazediff.geometry.pathOf(entry) + JSON.stringify([entry.where, entry.contents]);
    return text(first) === text(second);
  }

  constructor(study) {
    Object.assign(this, {study, undos: [], redos: [], saved: new Map(), lack: "", onChange: () => {}});
    this.unsaved = JSON.parse(sessionStorage[`rois ${study}`] ?? "[]");
    this.soon(0);
  }

  // An older reading than the last save's must not bring back what that changed.
  read(stimulus, entries, readAt) {
    if (readAt >= (this.saved.get(stimulus)?.readAt ?? 0)) this.saved.set(stimulus, {entries, readAt});
  }

  entriesOn(stimulus) {
    const {isSame} = gazediff.RoiEdits;
    let entries = this.saved.get(stimulus)?.entries ?? [];
    for (const {befores, after} of this.unsaved.filter(each => each.stimulus === stimulus)) {
      const isOld = entry => [...befores, after].some(each => isSame(each, entry)), place = entries.findIndex(isOld);
      entries = entries.filter(entry => !isOld(entry)).toSpliced(place < 0 ? entries.length : place, 0, ...(after ? [after] : []));
    }
    return entries;
  }

  make(changes) {
    if (!changes.length) return;
    this.undos.push(changes);
    this.redos = [];
    this.queue(changes);
  }

  undo() { return this.reverse(this.undos, this.redos); }
  redo() { return this.reverse(this.redos, this.undos); }

  reverse(from, to) {
    if (!from.length) return [];
    to.push(from.pop().map(({stimulus, before, after}) => ({stimulus, before: after, after: before})).reverse());
    this.queue(to.at(-1));
    return to.at(-1);
  }

  // A change of an unsaved shape joins that one's. It keeps all earlier forms, since any may have reached the server.
  queue(changes) {
    const {isSame} = gazediff.RoiEdits, earlier = Map.groupBy(this.unsaved, each => each.stimulus);
    for (const {stimulus, before, after} of changes) {
      const own = before && earlier.get(stimulus)?.find(each => isSame(each.after, before));
      if (own) Object.assign(own, {befores: own.wasSent ? [...own.befores, before] : own.befores, after, wasSent: false, problem: null});
      else this.unsaved.push({id: crypto.randomUUID(), stimulus, befores: [before ?? null], after});
    }
    this.dropped = "";
    this.keep();
    this.soon(120);
  }

  keep() {
    try {
      sessionStorage[`rois ${this.study}`] = JSON.stringify(this.unsaved);
    } catch {  // Too many for the browser's store. Leaving the page still asks first.
      sessionStorage.removeItem(`rois ${this.study}`);
    }
    this.onChange();
  }

  soon(delayMs) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), delayMs);
  }

  async send() {
    const sent = this.unsaved.filter(each => !each.problem);
    if (this.isSending || !sent.length) return;
    for (const each of sent) each.wasSent = true;
    this.keep();
    this.isSending = true;
    const changes = structuredClone(sent);
    const reply = await gazediff.post("rois", {search: `?study=${this.study}`, changes}).catch(error => ({problem: error.message}));
    this.isSending = false;
    this.lack = reply.problem ?? "";
    if (!this.lack) {
      this.dropped ||= reply.dropped;
      for (const [stimulus, entries] of Object.entries(reply.entries)) this.read(stimulus, entries, reply.readAt);
      for (const each of sent) if (each.wasSent) each.problem = reply.problems[each.id];
      const done = new Set(sent.filter(each => each.wasSent && !each.problem));
      this.unsaved = this.unsaved.filter(each => !done.has(each));
      if (!this.unsaved.some(each => !each.problem)) gazediff.address.redraw();
    }
    this.keep();
    this.soon(this.lack ? gazediff.RoiEdits.RETRY_MS : 0);
  }

  get state() {
    const refused = this.unsaved.find(each => each.problem);
    if (refused) return ["unsaved", `Not saved: ${refused.problem} Change the shape, or undo.`];
    if (this.lack && this.unsaved.length) return ["unsaved", `Not saved yet, and trying again. ${this.lack}`];
    if (this.dropped) return ["unsaved", `Not saved: ${this.dropped}`];
    return this.unsaved.length ? ["saving", "Saving…"] : ["saved", "Saved"];
  }
};

// Edits that a reload cut short are taken up on whatever page it lands.
addEventListener("DOMContentLoaded", () => {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith("rois ")) gazediff.RoiEdits.of(key.slice(5));
});
addEventListener("beforeunload", event => {
  dispatchEvent(new Event("gazediff-leaving"));
  if ([...gazediff.RoiEdits.all.values()].some(edits => edits.unsaved.length)) event.preventDefault();
});
