// Reads a query, as labsite/search/query.py does. The reasons are given there.
{
  const { prepared, termsOf } = labsite.search;
  const PHRASE = /(?<![A-Za-z0-9])["“”„]([^"“”„]*)["“”„]/g;
  const TELLING = /^(?:[a-z]{5,}|[a-z]+[0-9]{6,})$/;
  const SPELLABLE = /^(?:[A-Za-z][a-z]{1,23}|[A-Z]{7,24})$/;

  const sufficientFor = (word) =>
    /[0-9]/.test(word.spellings[0])
      ? [...word.spellings, ...termsOf(word).filter((term) => TELLING.test(term))]
      : termsOf(word);

  const parse = (query, words) => {
    const text = prepared(query);
    const found = words(text);
    const phrases = [...text.matchAll(PHRASE)]
      .map(({ index, 0: quoted }) =>
        found.filter(({ start }) => index < start && start < index + quoted.length),
      )
      .filter((phrase) => phrase.length > 0);
    let telling = found.filter(({ kept, parts }) => kept.length > 0 || parts.length > 1);
    if (telling.length + phrases.length === 0) {
      telling = found.map((word) => ({ ...word, kept: word.parts }));
    }
    const wanted = telling.map((word) => {
      const written = text.slice(word.start, word.end);
      const isQuoted = phrases.some((phrase) => phrase.includes(word));
      return {
        text: written,
        terms: termsOf(word),
        sufficient: sufficientFor(word),
        mayBeMistyped: !isQuoted && SPELLABLE.test(written),
        weight: 1,
      };
    });
    return { words: wanted, phrases };
  };

  const answeredBy = (query, word) => {
    const terms = termsOf(word);
    const isAnswered = ({ sufficient }) => sufficient.some((term) => terms.includes(term));
    return query.words.filter(isAnswered).map(({ text }) => text);
  };

  Object.assign(labsite.search, { parse, answeredBy });
}
