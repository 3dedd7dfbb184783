// Each chart is drawn at the size that it was designed for, and scaled into its frame.
const DRAWN_WIDTH = 540, SMALL_HEIGHT = 300, TALLEST_SMALL_FRAME = 190;
for (const frame of document.querySelectorAll(".frame")) {
  const { data, layout } = JSON.parse(frame.nextElementSibling.textContent);
  const chart = frame.firstElementChild;
  const small = frame.classList.contains("small");
  // A diagram has hidden axes and is laid out in pixels. Any other chart can be made lower.
  const diagram = layout.yaxis?.visible === false;
  layout.width ??= DRAWN_WIDTH;
  if (small && !diagram && layout.height > SMALL_HEIGHT) {
    layout.height = SMALL_HEIGHT;
    // Its rows are now too low for labels of two lines.
    const axis = layout.yaxis ?? {};
    axis.ticktext &&= axis.ticktext.map((label) => String(label).replaceAll("<br>", " "));
  }
  const scale = Math.min(frame.clientWidth / layout.width, small ? TALLEST_SMALL_FRAME / layout.height : 1);
  chart.style.width = `${layout.width}px`;
  chart.style.transform = `scale(${scale})`;
  frame.style.height = `${layout.height * scale}px`;
  Plotly.newPlot(chart, data, layout, config);
}
