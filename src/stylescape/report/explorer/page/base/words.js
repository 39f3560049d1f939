// Text as a search compares it.

/** @type {Record<string, string>} the letters that Unicode does not take apart */
const PLAIN = {
  ...{ ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ŋ: "n", ə: "e", ς: "σ" },
  ...{ ß: "ss", œ: "oe", æ: "ae", þ: "th" },
};
/** @type {Record<string, string>} how those with no such key spell them */
const SPELLED = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa" };
const QUOTES = /["“”„‟«»＂]/;

/**
 * Drop case, accents and apostrophes, and part words by single spaces: "miro" finds "Miró".
 * @param {string} text
 */
export function folded(text) {
  return text
    .replace(/['’‘‛ʼʻ`´′\u00ad\u200b]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^\0-~]/g, (letter) => PLAIN[letter] ?? letter)
    .replace(/[\s\p{Pd}_,;:()"“”„‟«»]+/gu, " ")
    .trim();
}

/**
 * A text folded and, if it is "Dürer", also as "Duerer".
 * @param {string} text
 */
function spellings(text) {
  const plain = text.normalize().toLowerCase();
  const spelled = plain.replace(/[äöüøå]/g, (letter) => SPELLED[letter]);
  return (spelled.length > plain.length ? [text, spelled] : [text]).map(folded);
}

/**
 * A text as it is searched. No phrase spans two spellings.
 * @param {string} text
 */
export function searchable(text) {
  return spellings(text).join("\n");
}

/**
 * Make a function that marks the rows which hold a term. A column is folded and read as one text.
 * @param {string[][]} columns
 * @returns {(term: string, marks: Uint8Array) => void}
 */
export function scanner(columns) {
  const texts = columns
    .filter((cells) => cells.some(Boolean))
    .map((cells) => cells.map((cell) => (cell.includes("\0") ? cell.replaceAll("\0", " ") : cell)))
    .flatMap((cells) => spellings(`${cells.join("\0")}\0`))
    .map((text) => {
      const ends = new Uint32Array(columns[0].length);
      for (let cell = 0, at = -1; cell < ends.length; cell++)
        ends[cell] = at = text.indexOf("\0", at + 1);
      return { text, ends };
    });
  return (term, marks) => {
    for (const { text, ends } of texts) {
      for (
        let cell = 0, at = text.indexOf(term);
        at >= 0;
        at = text.indexOf(term, ends[cell] + 1)
      ) {
        while (ends[cell] < at) cell++;
        marks[cell] = 1;
      }
    }
  };
}

/**
 * A query's words, with what stands in quotes as one.
 * @param {string} query
 */
export function termsOf(query) {
  return query
    .replace(/(^|\s)['‘](\S.*?)['’](?=\s|$)/g, '$1"$2"')
    .split(QUOTES)
    .flatMap((part, place) => (place % 2 ? folded(part) : folded(part).split(" ")))
    .filter(Boolean);
}
