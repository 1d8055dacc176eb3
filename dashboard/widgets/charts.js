// What Streamlit's charts lack: a zoom that lasts, scrolling by touch, and saving for a slide.
(() => {
  if (window.subsplitCharts) return;
  window.subsplitCharts = true;

  const NARROW = 0.85; // Below this share of the width that labels need, a legend stands in.
  // A saved picture cannot use the page's web font.
  const SLIDE = { width: 1120, scale: 2, title: 22, margin: 24, font: "Arial, sans-serif" };
  const zooms = new Map();
  const fetched = new Set();
  const adopted = new WeakSet();
  const toolChosen = new WeakSet();
  let shownPath = location.pathname;

  const ranges = (plot) => ({
    "xaxis.range": [...plot.layout.xaxis.range],
    "yaxis.range": [...plot.layout.yaxis.range],
  });

  // Every map of the same positions shows the zoom that was last chosen on any of them.
  function restoreZooms() {
    for (const plot of document.querySelectorAll(".stPlotlyChart .js-plotly-plot")) {
      const zoom = adopted.has(plot) && !plot._dragging && zooms.get(plot.layout?.uirevision);
      if (zoom && JSON.stringify(zoom) !== JSON.stringify(ranges(plot))) {
        Plotly.relayout(plot, structuredClone(zoom));
      }
    }
  }

  // Streamlit draws a changed figure from scratch, so Plotly's own `uirevision` has no effect.
  // It may also draw it once more a moment later, so the zoom is checked after every drawing.
  function keepZoom(plot) {
    if (!plot.layout.uirevision || plot.layout.xaxis?.range === undefined) return;
    const span = (axis) => plot.layout[axis].range[1] - plot.layout[axis].range[0];
    const pictures = (plot.layout.images ?? []).map((image) => ({
      across: image.sizex / span("xaxis"),
      up: image.sizey / span("yaxis"),
    }));
    plot.on("plotly_relayout", (change) => {
      if (!Object.keys(change).some((name) => name.includes("range"))) return;
      zooms.set(plot.layout.uirevision, ranges(plot));
      const sizes = {};
      pictures.forEach((picture, at) => {
        sizes[`images[${at}].sizex`] = picture.across * span("xaxis");
        sizes[`images[${at}].sizey`] = picture.up * span("yaxis");
      });
      if (pictures.length) Plotly.relayout(plot, sizes);
    });
    plot.on("plotly_afterplot", () => setTimeout(restoreZooms));
    restoreZooms();
  }

  function swapLabelsIfNarrow(plot) {
    const needed = plot.layout.meta?.labelsNeed;
    const narrow = plot.layout.width < NARROW * needed;
    plot.closest(".stPlotlyChart").classList.toggle("without-labels", narrow);
    if (!needed || narrow === plot.layout.showlegend) return;
    const change = { showlegend: narrow };
    for (const kind of ["annotations", "images"]) {
      plot.layout[kind]?.forEach((_, at) => (change[`${kind}[${at}].visible`] = !narrow));
    }
    Plotly.relayout(plot, change);
  }

  // With a lasso in hand, Plotly does not count a click on a point as a selection.
  function pickOnClick(plot) {
    plot.on("plotly_click", ({ points }) => {
      if (plot.layout.clickmode !== "event") return;
      plot.emit("plotly_selected", { points: points.map(({ customdata }) => ({ customdata })) });
    });
  }

  // Plotly takes every touch for a drag. Until a tool is chosen, the browser keeps them: a swipe
  // scrolls, and a tap arrives as a click.
  function leaveTouchToBrowser(plot) {
    plot.addEventListener("click", (event) => {
      if (event.target.closest('[data-attr="dragmode"]')) toolChosen.add(plot);
    }, true);
    plot.addEventListener("touchstart", (event) => {
      if (event.target.closest(".draglayer") && !toolChosen.has(plot)) event.stopPropagation();
    }, { capture: true, passive: true });
  }

  function save(chart, format, figure) {
    const title = chart.getAttribute("aria-label") ?? "Chart";
    const page = getComputedStyle(document.querySelector(".stApp"));
    const { data, layout } = figure();
    const text = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("$", "&#36;");
    const font = { size: SLIDE.title, family: SLIDE.font, color: page.color };
    const heading = { text, font, x: 0.02, xanchor: "left", y: 0.97, yref: "container" };
    const margin = { l: SLIDE.margin, r: SLIDE.margin, b: SLIDE.margin, t: 3 * SLIDE.title };
    for (const side in margin) margin[side] += layout.margin?.[side] ?? 0;
    const ground = { paper_bgcolor: page.backgroundColor, plot_bgcolor: page.backgroundColor };
    const slide = { ...layout, ...ground, title: heading, margin, updatemenus: [], sliders: [] };
    slide.font = { ...layout.font, family: SLIDE.font, color: page.color };
    Plotly.downloadImage({ data, layout: slide }, {
      format,
      filename: title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60),
      width: Math.max(SLIDE.width, layout.width ?? 0),
      height: layout.height + margin.t + margin.b,
      scale: format === "png" ? SLIDE.scale : 1,
    });
  }

  function plotForSlide(plot) {
    const layout = structuredClone(plot.layout);
    if (layout.meta?.labelsNeed) {
      for (const label of [...(layout.annotations ?? []), ...(layout.images ?? [])]) {
        label.visible = true;
      }
      layout.showlegend = true;
      layout.legend = { ...layout.legend, orientation: "v", x: 1.02, y: 1, yanchor: "top" };
    }
    return { data: plot.data, layout };
  }

  function diagramForSlide(chart) {
    const svg = new XMLSerializer().serializeToString(chart.querySelector("svg"));
    const source = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    const place = { x: 0.5, y: 0.5, xanchor: "center", yanchor: "middle", sizex: 1, sizey: 1 };
    const axes = { xaxis: { visible: false }, yaxis: { visible: false } };
    return { data: [], layout: { images: [{ source, ...place }], height: 520, ...axes } };
  }

  function offerSaving(chart, figure) {
    const buttons = Object.assign(document.createElement("div"), { className: "save-chart" });
    for (const format of ["svg", "png"]) {
      const button = buttons.appendChild(document.createElement("button"));
      button.textContent = format.toUpperCase();
      button.title = button.ariaLabel = `Save as ${format.toUpperCase()}`;
      button.onclick = () => save(chart, format, figure);
    }
    chart.querySelector(".save-chart")?.remove();
    chart.append(buttons);
  }

  // See `deliver` in saving.py.
  function fetchSavedStudy() {
    const offer = document.querySelector('.st-key-outgoing [class*="st-key-file-"]');
    const id = offer?.className.match(/st-key-file-\w+/)[0];
    const button = offer?.querySelector("button:enabled");
    if (!button || fetched.has(id)) return;
    fetched.add(id);
    button.click();
  }

  // On a phone the sidebar holds the menu and covers the page, so it closes when one is chosen.
  function uncoverPage() {
    shownPath = location.pathname;
    const covering = '.stSidebar:has([data-testid="stSidebarNav"])';
    document.querySelector(`${covering} [data-testid="stSidebarCollapseButton"] button`)?.click();
  }

  function adoptNewCharts() {
    if (location.pathname !== shownPath) uncoverPage();
    fetchSavedStudy();
    for (const plot of document.querySelectorAll(".stPlotlyChart .js-plotly-plot")) {
      if (adopted.has(plot) || !plot.on || !plot.querySelector(".main-svg")) continue;
      adopted.add(plot);
      keepZoom(plot);
      pickOnClick(plot);
      leaveTouchToBrowser(plot);
      swapLabelsIfNarrow(plot);
      plot.on("plotly_afterplot", () => swapLabelsIfNarrow(plot));
      offerSaving(plot.closest(".stPlotlyChart"), () => plotForSlide(plot));
    }
    for (const chart of document.querySelectorAll(".stGraphVizChart:has(svg)")) {
      if (window.Plotly && !chart.querySelector(".save-chart")) {
        offerSaving(chart, () => diagramForSlide(chart));
      }
    }
  }

  document.addEventListener("click", (event) => {
    if (event.target.closest(".stSidebar a[href]")) uncoverPage();
  });
  new MutationObserver(adoptNewCharts).observe(document.body, { childList: true, subtree: true });
  adoptNewCharts();
})();
