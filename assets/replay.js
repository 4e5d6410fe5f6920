// Replays scanpaths in their own time. Each trace's customdata holds its fixations' onsets.
addEventListener("click", ({target}) => {
  const plot = target.closest("#replay") && document.querySelector(".js-plotly-plot");
  if (!plot) return;
  const id = JSON.parse(plot.closest(".dash-graph").id), figureNow = () => dash_component_api.getLayout(id)?.props.figure;
  const figure = figureNow(), startMs = (plot.replayStartMs = performance.now());
  const onsets = figure.data.map(trace => trace.customdata ?? []), endMs = Math.max(0, ...onsets.flat());
  let shown = "";
  const step = async () => {
    if (!plot.isConnected || figureNow() !== figure || plot.replayStartMs !== startMs) return;
    const nowMs = performance.now() - startMs, counts = onsets.map(own => own.filter(onset => onset <= nowMs).length);
    const until = (trace, index) => ({...trace, x: trace.x.slice(0, counts[index]), y: trace.y.slice(0, counts[index])});
    if (shown !== (shown = String(counts))) await Plotly.react(plot, figure.data.map(until), plot.layout);
    if (nowMs <= endMs) requestAnimationFrame(step);
  };
  step();
});
