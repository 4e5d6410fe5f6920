// A figure in the offline report, which has plotly but no Dash. It is drawn whenever its place opens or changes size.
gazediff.widgets.plot = (element, {data, layout}) => {
  const config = {displayModeBar: false, showSendToCloud: false};
  new ResizeObserver(([{contentRect: {width, height}}]) => width && Plotly.react(element, data, {...layout, width, height}, config))
    .observe(element.parentNode);
};
