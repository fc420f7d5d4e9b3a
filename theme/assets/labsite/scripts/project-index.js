// Reads the files that filter_index.py writes, and only those that a filter needs.
{
  const load = (name) => labsite.data.load(`data/${name}.js`);

  const eachNumber = (gaps, visit) => {
    let number = 0;
    for (const gap of gaps) {
      number += gap;
      visit(number);
    }
  };

  const entriesOf = (index) => {
    const entries = index.types.map((type) => ({ type: index.typeNames[type], tags: [] }));
    for (const flag of ["pinned", "review"]) {
      eachNumber(index[flag], (number) => {
        entries[number][flag] = true;
      });
    }
    for (const [tag, gaps] of index.tags) eachNumber(gaps, (n) => entries[n].tags.push(tag));
    return entries;
  };

  // For each entry, 1 if one of its words holds `part`.
  const holding = async (part, index) => {
    const marks = new Uint8Array(index.types.length);
    const mark = (number) => {
      marks[number] = 1;
    };
    const listed = (await Promise.all(index.wordFiles.map(load))).flat();
    const files = listed.filter(([, words]) => words.includes(part));
    await Promise.all(
      files.map(async ([name, words]) => {
        const postings = await load(name);
        words.split(" ").forEach((word, place) => {
          if (word.includes(part)) eachNumber(labsite.data.unpacked(postings[place]), mark);
        });
      }),
    );
    return marks;
  };

  const known = new Map();

  const apply = async (name, filter) => {
    const index = await load(name);
    const entries = known.get(name) ?? known.set(name, entriesOf(index)).get(name);
    const parts = labsite.matching.words(filter.text);
    const marks = await Promise.all(parts.map((part) => holding(part, index)));
    return labsite.matching.apply(filter, entries, (number) => marks.every((has) => has[number]));
  };

  // Each entry's summary, and its session's divider, as the HTML that the build made.
  const rows = async (name, numbers) => {
    const { rowFiles, rowsAFile, dividers, sessions } = await load(name);
    const row = async (number) => ({
      divider: dividers[sessions[number]],
      summary: (await load(rowFiles[Math.floor(number / rowsAFile)]))[number % rowsAFile],
    });
    return Promise.all(numbers.map(row));
  };

  labsite.projectIndex = { apply, rows };
}
