const OPENING = "The opening";
const WORDS_AROUND = 4;

/** Gives each section of a page by its heading, with the number of its first line. */
export function sectionsOf(page) {
  let section = { first: 1, lines: [] };
  const sections = new Map([[OPENING, section]]);
  for (const [index, line] of page.split("\n").entries()) {
    if (line.startsWith("## ")) {
      section = { first: index + 2, lines: [] };
      sections.set(line.slice(3), section);
    } else section.lines.push(line);
  }
  return sections;
}

const cellsOf = (line = "") =>
  line
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());

const change = (was, now) => `was "${was}", and is now "${now}"`;

function movedCells(lines, index, fresh) {
  const [was, now] = [cellsOf(lines[index]), cellsOf(fresh)];
  if (was.length !== now.length) return [];
  const headings = cellsOf(lines[lines.findLastIndex((line, at) => at < index && !line.startsWith("|")) + 1]);
  return was.flatMap((cell, column) =>
    cell === now[column] ? [] : `row "${was[0]}", column "${headings[column]}" ${change(cell, now[column])}`,
  );
}

/** A paragraph is one long line, so only the words around its first difference are quoted. */
function movedWords(...lines) {
  const [was, now] = lines.map((line = "") => line.split(" "));
  const first = was.findIndex((word, index) => word !== now[index]);
  const at = first < 0 ? was.length : first;
  const near = (words) => words.slice(Math.max(0, at - WORDS_AROUND), at + WORDS_AROUND + 1).join(" ");
  return `the text ${change(near(was), near(now))}`;
}

function movedLines({ first, lines }, fresh) {
  const moved = Array.from({ length: Math.max(lines.length, fresh.length) }, (_, index) => index).filter(
    (index) => lines[index] !== fresh[index],
  );
  // After a line that was added or removed, every line differs.
  if (lines.length !== fresh.length) {
    const [index] = moved;
    return [
      `line ${first + index}: lines were added or removed, and ${movedWords(lines[index], fresh[index])}`,
    ];
  }
  return moved.flatMap((index) => {
    const cells = movedCells(lines, index, fresh[index]);
    const found = cells.length > 0 ? cells : [movedWords(lines[index], fresh[index])];
    return found.map((text) => `line ${first + index}: ${text}`);
  });
}

/** Names each line or cell of the written page that a fresh one does not match. */
export function differences(writtenPage, freshPage) {
  const [written, fresh] = [writtenPage, freshPage].map(sectionsOf);
  return [...new Set([...fresh.keys(), ...written.keys()])].flatMap((heading) => {
    if (!written.has(heading)) return `${heading}: the page lacks this section`;
    if (!fresh.has(heading)) return `${heading}: the command does not write this section`;
    return movedLines(written.get(heading), fresh.get(heading).lines).map((text) => `${heading}, ${text}`);
  });
}
