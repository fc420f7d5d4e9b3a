// Splits text into search terms, as labsite/search/analysis.py does. The reasons are given there.
{
  const CJK = "\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af";
  const LETTERS = `(?:(?![${CJK}])[\\p{L}\\p{N}])+`;
  const JOINED = `${LETTERS}(?:[-‐‑_.]${LETTERS}|(?<=[0-9]),[0-9]{3}(?![0-9]))*`;
  const WORD = new RegExp(`([${CJK}]+)|(${JOINED})(?:['’]s(?![a-z]))?`, "gu");
  const SEPARATOR = /[-‐_.]/;
  const IDLE_SEPARATOR = /(?<![0-9])[-‐_.]|[-‐_.](?![0-9])/g;
  const JOINT =
    /(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z]{2})(?=[0-9]+$)|(?=[α-ωΑ-Ω])|(?<=[α-ωΑ-Ω])/;
  const LONGEST_TERM = 100;

  const stem = (word) => (/^[a-z]+$/.test(word) ? labsite.search.stem(word) : word);

  const lower = (word) => {
    const lowered = word.toLowerCase().replaceAll("ς", "σ").replaceAll("ß", "ss");
    return [...lowered].slice(0, LONGEST_TERM).join("");
  };

  // The stop words and the Greek letters' names come with the index.
  const analyser = ({ stopWords, greekNames }) => {
    const stops = new Set(stopWords);
    const spelt = (word) => lower(word).replace(/[α-ω]/g, (letter) => greekNames[letter]);
    const isStopWord = (word) => stops.has(word.toLowerCase()) && !/^[A-Z]{2,}$/.test(word);

    const analysed = (word, isName) => {
      const folded = word.normalize("NFKD").replace(/[\u0300-\u036f]|,/g, "");
      const pieces = folded.split(SEPARATOR);
      if (/[α-ωΑ-Ω]{3}/.test(folded)) {
        return { parts: pieces.map(lower), kept: pieces.map(lower), wholes: [] };
      }
      const written = pieces.flatMap((piece) => piece.split(JOINT)).filter(Boolean);
      const parts = written.map((part) => stem(spelt(part)));
      const kept = parts.filter((_, place) => isName || !isStopWord(written[place]));
      if (written.length < 2) return { parts, kept, wholes: [] };
      const whole = folded.replace(IDLE_SEPARATOR, "");
      const forms = [...pieces.filter((piece) => !written.includes(piece)), whole].map(spelt);
      forms.push(lower(whole).replace(/[α-ω]/g, (letter) => greekNames[letter][0]));
      const wholes = [...new Set(forms.map(stem))].filter((term) => !parts.includes(term));
      return { parts, kept, wholes };
    };

    const wordsOf = ({ index: start, 1: run, 2: word }, text) => {
      if (word === undefined) {
        return [...run].map((character, offset) => ({
          start: start + offset,
          end: start + offset + 1,
          parts: [character],
          kept: [character],
          wholes: offset + 1 < run.length ? [run.slice(offset, offset + 2)] : [],
        }));
      }
      const isMidSentence = start > 1 && /[a-z,] /.test(text.slice(start - 2, start));
      const isName = isMidSentence && /^[A-Z]/.test(word) && word !== "I";
      return { start, end: start + word.length, ...analysed(word, isName) };
    };

    return (text) => [...text.matchAll(WORD)].flatMap((match) => wordsOf(match, text));
  };

  const termsOf = (word) => [...word.kept, ...word.wholes];

  Object.assign(labsite.search, { analyser, termsOf });
}
