// Pins' notes. What is typed is kept here until the server has it, so that it outlasts any drawing of the list.
// `pin_list.py` saves the drafts, and describes them.
(() => {
  const FIELDS = ".pin textarea", drafts = {};
  const isUnsaved = draft => draft && !draft.done;
  let sent = "{}", inUse = null;

  function send() {
    const value = JSON.stringify(drafts);
    if (value !== sent) dash_clientside.set_props({entry: "notes"}, {value: (sent = value)});
  }

  addEventListener("input", ({target}) => {
    if (!target.matches(FIELDS)) return;
    const {pin, study} = target.dataset, last = drafts[pin];
    // Any text that was sent may be the saved one by now.
    const known = isUnsaved(last) ? [...last.replaces, last.theirs, JSON.parse(sent)[pin]?.text] : [target.shown];
    const replaces = [...new Set(known)].filter(each => each !== undefined);
    drafts[pin] = {study, text: (target.shown = target.value), replaces};
  });

  addEventListener("focusin", ({target}) => (inUse = target.matches(FIELDS) ? target : null));
  addEventListener("pointerdown", ({target}) => target === inUse || (inUse = null));
  addEventListener("focusout", ({target}) => target.matches(FIELDS) && setTimeout(send));
  addEventListener("click", send, true);
  addEventListener("popstate", send);
  addEventListener("beforeunload", event => {
    send();
    if (Object.values(drafts).some(isUnsaved)) event.preventDefault();
  });

  function fill() {
    for (const field of document.querySelectorAll(FIELDS)) {
      const {pin, note} = field.dataset, draft = drafts[pin];
      if (field.drawn === note) continue;
      field.drawn = note;
      // A drawing may be older than the note that was saved a moment ago.
      const isOld = draft && !draft.isDrawn && note !== draft.text.trim() && draft.replaces.some(each => each.trim() === note);
      if (draft && note === draft.text.trim()) draft.isDrawn = true;
      field.shown = isUnsaved(draft) || isOld ? draft.text : note;
      if (field.value !== field.shown) field.value = field.shown;
      if (inUse?.id !== field.id || inUse.isConnected) continue;
      const {selectionStart, selectionEnd} = inUse;
      field.focus();
      field.setSelectionRange(selectionStart, selectionEnd);
    }
  }
  new MutationObserver(fill).observe(document, {childList: true, subtree: true, attributeFilter: ["data-note"]});

  (window.dash_clientside ??= {}).notes = {
    answered({answers}) {
      for (const [pin, {text, done, theirs}] of Object.entries(answers)) {
        if (drafts[pin].text === text) Object.assign(drafts[pin], {done, theirs});
      }
    },
  };
})();
