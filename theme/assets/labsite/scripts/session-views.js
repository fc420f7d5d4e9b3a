// Moves a session's cards between its timeline and its lanes.
{
  const session = document.querySelector(".session");
  const timeline = session.querySelector(".timeline");
  const inTimeOrder = [...timeline.children];
  const stops = inTimeOrder.filter((element) => element.matches(".stop"));
  const lanes = [...session.querySelectorAll(".lane__cards")];
  const choices = [...session.querySelectorAll("[name=view]")];

  const show = (view) => {
    for (const choice of choices) choice.checked = choice.value === view;
    if (view === (session.dataset.view ?? "timeline")) return;
    session.dataset.view = view;
    if (view === "agents") for (const stop of stops) lanes[stop.dataset.lane].append(stop);
    else timeline.append(...inTimeOrder);
  };

  const showAsInUrl = () =>
    show(new URLSearchParams(location.search).get("view") === "agents" ? "agents" : "timeline");

  for (const choice of choices) {
    choice.addEventListener("change", () => {
      const url = new URL(location.href);
      if (choice.value === "agents") url.searchParams.set("view", choice.value);
      else url.searchParams.delete("view");
      history.replaceState(null, "", url);
      show(choice.value);
    });
  }
  addEventListener("popstate", showAsInUrl);
  showAsInUrl();

  labsite.session = { inTimeOrder, stops };
}
