// A button with a `data-copy` attribute copies that text. A class that is served over plain HTTP has no
// navigator.clipboard, while the older command works everywhere.
window.whycastCopies ??= document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-copy]");
  if (!button) return;
  const box = document.createElement("textarea");
  box.value = button.dataset.copy;
  box.style.position = "fixed";
  button.after(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  button.focus();
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Could not copy";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}) ?? true;
