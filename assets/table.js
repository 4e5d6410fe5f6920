// A table's tools, which need no round trip.
(() => {
  const update = props => dash_clientside.set_props({grid: dash_clientside.callback_context.triggered_id.grid}, props);

  (window.dash_clientside ??= {}).table = {
    search: (text, options) => update({dashGridOptions: {...options, quickFilterText: text ?? ""}}),
    showAll: (isOn, columns) => update({columnDefs: columns.map(each => (each.headerClass ? {...each, hide: !isOn} : each))}),
    cellClicked({rowId, colId}, rows, columns) {
      if (rows[rowId].open && columns.find(each => each.field === colId).cellClassRules) gazediff.address.open(rows[rowId].open);
    },
  };

  // By number where both cells hold one, and else by name, with "P9" before "P10".
  (window.dashAgGridFunctions ??= {}).compareCells = (one, other) => {
    const numberIn = cell => parseFloat(String(cell).replace("−", "-").replaceAll(",", ""));
    return numberIn(one) - numberIn(other) || String(one ?? "").localeCompare(String(other ?? ""), "en", {numeric: true});
  };
})();
