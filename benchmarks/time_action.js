// Clicks a control, or types in it, and gives the milliseconds until the result has been painted.
async ([selector, text]) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const control = document.querySelector(selector);
  const status = document.querySelector("[data-filters] [role=status]");
  const started = performance.now();
  if (text === undefined) control.click();
  else {
    control.value = text;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  while (status.textContent.endsWith("…")) await painted();
  await painted();
  await painted(); // Cards that came into view are laid out one frame later.
  return performance.now() - started;
};
