// "/" leads to the search box, from any page. What is typed on the way there is handed over.
{
  const TYPED = "labsite-typed-ahead";
  let isLeaving = false;

  // A browser that refuses storage costs only those few letters.
  const stored = (use) => {
    try {
      return use(sessionStorage) ?? "";
    } catch {
      return "";
    }
  };

  const takeTypedAhead = () =>
    stored((storage) => {
      const typed = storage.getItem(TYPED);
      storage.removeItem(TYPED);
      return typed;
    });

  addEventListener(
    "keydown",
    (event) => {
      const isTyping = event.target.closest?.(
        "input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]",
      );
      const isPlain = event.key?.length === 1 && !event.ctrlKey && !event.metaKey;
      if (isTyping || !isPlain || !(isLeaving || event.key === "/")) return;
      event.preventDefault();
      event.stopPropagation(); // Material turns pages on "n" and "p".
      const box = document.querySelector(".search [name=q]");
      if (box) box.select();
      else if (isLeaving) stored((storage) => storage.setItem(TYPED, takeTypedAhead() + event.key));
      else {
        isLeaving = true;
        takeTypedAhead();
        document.querySelector(".masthead__search").click();
      }
    },
    { capture: true },
  );
  addEventListener("pageshow", () => {
    isLeaving = false;
  });

  window.labsite = { ...window.labsite, takeTypedAhead };
}
