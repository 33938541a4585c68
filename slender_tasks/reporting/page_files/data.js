// The blocks of JSON that the page carries. Each is parsed on first use, so that a large page opens quickly.
const NONE = -1;
const parsed = new Map();
// Raw answers come after the script, so they may still be on their way.
const loaded = new Promise((done) => (document.readyState === "loading" ? addEventListener("DOMContentLoaded", done) : done()));

function once(key, make) {
  if (!parsed.has(key)) parsed.set(key, make());
  return parsed.get(key);
}

const block = (name) => once(name, () => JSON.parse(document.getElementById(name)?.textContent ?? "null"));
const corporaOf = (board) => block("boards").corpora[board].map((number) => block(`corpus-${number}`));

// For each member, a map from a row to its mistakes. A name is its text, its type and its places.
function mistakesOf(board, system) {
  const { kinds } = block("boards");
  return once(`rows-${board}-${system}`, () =>
    corporaOf(board).map(({ names }, member) => {
      const numbers = block(`mistakes-${board}-${system}`)[member];
      const rows = new Map();
      for (let at = 0; at < numbers.length; at += 4) {
        const [gold, predicted] = [numbers[at + 2], numbers[at + 3]].map((number) => (number === NONE ? null : names[number]));
        if (!rows.has(numbers[at])) rows.set(numbers[at], []);
        rows.get(numbers[at]).push({ kind: kinds[numbers[at + 1]], gold, predicted });
      }
      return rows;
    }),
  );
}

// A search overlooks letter case, accents and Arabic vowel marks.
const plainly = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const plainTexts = (corpus) => (corpus.plain ??= corpus.texts.map(plainly));
