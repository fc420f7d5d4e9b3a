// Reads a query, as labsite/search/query.py does.
{
  const { termsOf } = labsite.search;
  const PHRASE = /["“”„]([^"“”„]*)["“”„]/g;
  const SPELLABLE = /^(?:[A-Za-z][a-z]{1,23}|[A-Z]{7,24})$/;

  const each = (terms) => terms.map((term) => [term]);

  const spellingsOf = (word) => {
    if (!word.kept.some((part) => /[0-9]/.test(part))) return each(termsOf(word));
    if (word.parts.every((part) => /^[0-9]+$/.test(part))) {
      return each(word.wholes.length > 0 ? word.wholes : word.kept);
    }
    const names = word.kept.filter((part) => /^[a-z]{5,}$/.test(part));
    return [word.kept, ...each([...word.wholes, ...names])];
  };

  const oneOf = (text, terms) => ({ text, terms, spellings: each(terms) });

  const parse = (query, words) => {
    const text = query.normalize("NFC");
    let found = words(text);
    if (!found.some((word) => termsOf(word).length > 0)) {
      found = found.map((word) => ({ ...word, kept: word.parts }));
    }
    const phrases = [...text.matchAll(PHRASE)].map(({ index, 0: quoted }) =>
      found.filter(({ start }) => index < start && start < index + quoted.length),
    );
    const wanted = [];
    found.forEach((word, number) => {
      const written = text.slice(word.start, word.end);
      if (termsOf(word).length > 0) {
        const isFree = !phrases.some((phrase) => phrase.includes(word));
        wanted.push({
          text: written,
          terms: termsOf(word),
          spellings: spellingsOf(word),
          mayBeMistyped: isFree && SPELLABLE.test(written),
        });
      }
      const before = number ? text.slice(found[number - 1].start, word.start) : "";
      if (/^[A-Za-z]{2,4} [0-9]+$/.test(before + written)) {
        const joined = (before.trimEnd() + written).toLowerCase();
        wanted.push(oneOf(joined, [joined]));
      }
    });
    return { words: wanted, phrases: phrases.filter((phrase) => phrase.length > 0) };
  };

  const answeredBy = (query, word) => {
    const terms = termsOf(word);
    const isSpelt = (spelling) => spelling.every((term) => terms.includes(term));
    return query.words.filter(({ spellings }) => spellings.some(isSpelt)).map(({ text }) => text);
  };

  Object.assign(labsite.search, { parse, oneOf, answeredBy });
}
