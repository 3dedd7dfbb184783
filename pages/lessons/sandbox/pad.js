// Makes a chart a surface to click, tap or steer a cursor over. Places go to Python in the chart's units.
export default function ({ data, setStateValue }) {
  const box = document.querySelector(`.st-key-${data.box}`);
  if (!box) return;
  const pad = (box.pad ??= { id: String(Math.random()), clicks: [], count: 0, at: [0.5, 0.5] });
  const area = () => box.querySelector(".nsewdrag")?.getBoundingClientRect();
  const inUnits = ([across, up]) => [
    data.x[0] + across * (data.x[1] - data.x[0]),
    data.y[0] + up * (data.y[1] - data.y[0]),
  ];

  function send(place) {
    // The latest few go each time, so that none is lost when two come within one rerun.
    pad.clicks = [...pad.clicks.slice(-19), [++pad.count, ...inUnits(place)]];
    setStateValue("clicks", { id: pad.id, clicks: pad.clicks });
  }

  function showCursor() {
    const plot = area();
    if (!plot) return;
    const own = box.getBoundingClientRect();
    box.style.setProperty("--x", `${plot.left - own.left + pad.at[0] * plot.width}px`);
    box.style.setProperty("--y", `${plot.bottom - own.top - pad.at[1] * plot.height}px`);
  }

  box.tabIndex = 0;
  box.setAttribute("role", "application");
  box.setAttribute("aria-label", `${data.label} Arrow keys move the cursor, and Enter clicks.`);
  box.onfocus = showCursor;
  box.onclick = (event) => {
    const plot = area();
    if (!plot) return;
    const place = [(event.clientX - plot.left) / plot.width, (plot.bottom - event.clientY) / plot.height];
    if (place.some((share) => share < 0 || share > 1)) return;
    pad.at = place;
    showCursor();
    send(place);
  };
  box.onkeydown = (event) => {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key];
    if (move) {
      pad.at = pad.at.map((share, axis) => {
        const steps = data.steps[axis];
        const cell = Math.min(Math.floor(share * steps), steps - 1) + move[axis];
        return (Math.min(Math.max(cell, 0), steps - 1) + 0.5) / steps;
      });
      showCursor();
    } else if (event.key === "Enter" || event.key === " ") {
      send(pad.at);
    } else {
      return;
    }
    event.preventDefault();
  };
}
