// "/" leads to the search box, from any page.
addEventListener("keydown", (event) => {
  const isTyping = event.target.closest?.(
    "input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]",
  );
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const box = document.querySelector(".search [name=q]");
  if (box) box.select();
  else document.querySelector(".masthead__search").click();
});
