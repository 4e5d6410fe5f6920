// The theme, and slides. A slide is laid out at 1280x720, and scaled to the screen.
(() => {
  const root = document.documentElement;
  root.dataset.bsTheme = localStorage.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

  addEventListener("click", ({target}) => {
    if (target.closest("#theme")) localStorage.theme = root.dataset.bsTheme = root.dataset.bsTheme === "dark" ? "light" : "dark";
    if (target.closest(".present-start")) root.requestFullscreen?.().catch(() => {});
    if (target.closest(".present-exit") && document.fullscreenElement) document.exitFullscreen();
  }, true);

  // Left and right always change the slide. Up and down move the ROI's margin.
  const SLIDES_BY = {ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1};
  addEventListener("keydown", event => {
    const step = {ArrowUp: 1, ArrowDown: -1}[event.key], slider = document.querySelector(".slide input[type=range]");
    const by = SLIDES_BY[event.key], slide = document.querySelector(".slide"), number = Number(gazediff.address.query().get("pin"));
    if (!(by || event.key === "Escape" || (step && slider)) || event.altKey || event.metaKey || !slide || !number) return;
    event.preventDefault();
    event.stopPropagation();
    // From the address, since the slide on screen may be one key behind.
    const within = each => Math.max(1, Math.min(Number(slide.dataset.slides), each));
    if (by) return gazediff.address.set({pin: within(within(number) + by)});
    if (!step) return document.querySelector(".present-exit").click();
    slider.valueAsNumber += step;
    slider.dispatchEvent(new Event("input"));
  }, true);

  // Long words get smaller type, so that the figures keep their room.
  function fit() {
    const slide = document.querySelector(".slide");
    root.classList.toggle("is-presenting", Boolean(slide));
    if (!slide) return;
    root.style.setProperty("--slide-scale", Math.min(innerWidth / 1280, innerHeight / 720));
    for (const [part, mostPx] of [[".slide-head", 190], [".slide-foot", 72]]) {
      const element = slide.querySelector(part);
      let size = 1;
      do element.style.fontSize = `${size}rem`;
      while (element.offsetHeight > mostPx && (size -= 0.04) > 0.4);
    }
  }
  addEventListener("resize", fit);
  new MutationObserver(changes => changes.some(each => !each.target.parentElement?.closest(".slide-figures")) && fit())
    .observe(document, {childList: true, subtree: true, characterData: true});
})();
