// Runs the search that the form and the URL describe.
{
  const BATCH = 10;
  const TYPING_PAUSE = 150;
  const { openIndex, rank, show } = labsite.search;
  const page = document.querySelector(".search");
  const [form, list, more] = ["form", ".hits", "[data-more]"].map((s) => page.querySelector(s));
  const { q, type, outcome, superseded } = form.elements;
  const counted = (n, one, many) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
  let index;
  let latest; // Of the searches begun, only this one may show its results.
  let timer;

  const say = (notes) => {
    for (const note of page.querySelectorAll("[data-note]")) {
      note.hidden = !notes[note.dataset.note];
      note.querySelector("[data-blank]")?.replaceChildren(notes[note.dataset.note] || "");
    }
  };

  const clear = (notes) => {
    list.replaceChildren();
    more.hidden = true;
    say(notes);
  };

  const respelling = ([word, instead]) =>
    `No record has “${word}”, so near spellings such as “${instead}” were searched.`;

  const everything = () => ({
    numbers: [...index.lengths.keys()].reverse(),
    query: { words: [] },
    respelt: [],
  });

  const nextHits = async (search) => {
    const numbers = search.matches.slice(search.shown, search.shown + search.batch);
    search.shown += numbers.length;
    search.batch = BATCH;
    return (await Promise.all(numbers.map(index.hit))).map((hit) => show(hit, search.query, index));
  };

  const run = async (search) => {
    index ??= await openIndex(page.dataset.index);
    if ([...search.text].length > index.longestQuery) return clear({ tooLong: true });
    const { numbers, query, respelt } = search.text ? await rank(search.text, index) : everything();
    const candidates = numbers.filter((number) => {
      const facets = index.facetsOf(number);
      return ["", facets.type].includes(search.type) && (search.superseded || !facets.isReplaced);
    });
    const outcomeOf = (number) => index.facetsOf(number).outcome;
    search.matches = candidates.filter((number) =>
      ["", outcomeOf(number)].includes(search.outcome),
    );
    search.query = query;
    const hits = search === latest ? await nextHits(search) : [];
    if (search !== latest) return;
    list.replaceChildren(...hits);
    if (search.scrolled) scrollTo(0, search.scrolled);
    more.hidden = search.shown === search.matches.length;
    const unlabelled = candidates.filter((number) => !outcomeOf(number)).length;
    say({
      [search.text ? "ranked" : "listed"]:
        hits.length > 0 && counted(search.matches.length, "match", "matches"),
      none: hits.length === 0,
      respelt: respelt.map(respelling).join(" "),
      unlabelled:
        search.outcome && counted(unlabelled, "matching record has", "matching records have"),
    });
  };

  const fail = (search) => () => search === latest && clear({ failed: true });

  const start = (place) => {
    clearTimeout(timer);
    const [text, isInclusive] = [q.value.trim(), superseded.checked];
    latest = { text, type: type.value, outcome: outcome.value, superseded: isInclusive, shown: 0 };
    Object.assign(latest, { batch: BATCH }, place);
    const asked = {
      q: text,
      type: type.value,
      outcome: outcome.value,
      superseded: !isInclusive && "0",
    };
    const url = new URL(location.href);
    url.search = new URLSearchParams(Object.entries(asked).filter(([, value]) => value));
    history.replaceState(place ?? null, "", url);
    if (!(text || type.value || outcome.value)) return clear({ welcome: true });
    if (list.children.length === 0) say({ busy: true });
    run(latest).catch(fail(latest));
  };

  const showMore = async (search) => {
    const hits = await nextHits(search);
    if (search !== latest) return;
    list.append(...hits);
    more.hidden = search.shown === search.matches.length;
    hits[0]?.querySelector("[data-hit]").focus();
  };

  form.addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(start, target === q ? TYPING_PAUSE : 0);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
  page.addEventListener("keydown", (event) => {
    const stops = [q, ...list.querySelectorAll("[data-hit]")];
    const [place, step] = [stops.indexOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (place < 0 || !stops[place + step]) return;
    event.preventDefault();
    stops[place + step].focus();
  });
  // So that Back returns to the same place among the same hits.
  list.addEventListener("click", ({ target }) => {
    if (target.closest("a")) history.replaceState({ batch: latest.shown, scrolled: scrollY }, "");
  });
  more.addEventListener("click", () => latest.matches && showMore(latest).catch(fail(latest)));

  const asked = new URLSearchParams(location.search);
  q.value = asked.get("q") ?? labsite.takeTypedAhead() + q.value;
  for (const choice of [type, outcome]) {
    choice.value = asked.get(choice.name) ?? "";
    choice.selectedIndex = Math.max(choice.selectedIndex, 0);
  }
  superseded.checked = asked.get("superseded") !== "0";
  if (!history.state) q.focus({ preventScroll: true });
  start(history.state);
}
