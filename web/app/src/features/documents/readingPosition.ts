import { normalizeLineEndings } from "./lineEndings";

/** The distance from the top of the viewport to the line that counts as being read. */
const READING_LINE_OFFSET_PX = 60;
/** How many rendered letters to look for in the source. A link's URL interrupts the longer sample. */
const SAMPLE_LETTER_COUNTS = [40, 8];

/**
 * Returns the index, in a textarea that holds `source`, of the line that the user has scrolled to in its
 * rendering `article`. Returns undefined if they have not scrolled past its start.
 */
export function findReadingIndex(article: Element, source: string): number | undefined {
  if (article.getBoundingClientRect().top > 0) return undefined;
  const renderedText = article.textContent;
  const renderedIndex = findRenderedIndex(article);
  const value = normalizeLineEndings(source);
  // Markup makes the source longer than its rendering, so a proportion gives only an estimate.
  const estimate = Math.round((value.length * renderedIndex) / (renderedText.length || 1));
  const letters = renderedText.slice(renderedIndex, renderedIndex + 200).match(/[\p{L}\p{N}]/gu) ?? [];
  for (const letterCount of letters.length ? SAMPLE_LETTER_COUNTS : []) {
    const pattern = new RegExp(letters.slice(0, letterCount).join("[^\\p{L}\\p{N}]*"), "gu");
    const indexes = Array.from(value.matchAll(pattern), ({ index }) => index);
    const [nearestIndex] = indexes.sort((a, b) => Math.abs(a - estimate) - Math.abs(b - estimate));
    if (nearestIndex !== undefined) return nearestIndex;
  }
  return estimate;
}

/** Returns the index in `textContent` of the first character below the reading line. */
function findRenderedIndex(article: Element): number {
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const nodes: { node: Text; startIndex: number }[] = [];
  for (let startIndex = 0; walker.nextNode(); startIndex += (walker.currentNode as Text).length) {
    const node = walker.currentNode as Text;
    if (node.data.trim()) nodes.push({ node, startIndex });
  }
  const range = document.createRange();
  const isBelowLine = (node: Text, length: number) => {
    range.setStart(node, 0);
    range.setEnd(node, length);
    return range.getBoundingClientRect().bottom > READING_LINE_OFFSET_PX;
  };
  const nodeIndex = findFirstIndex(nodes.length - 1, (index) => {
    const node = nodes[index]?.node;
    return !node || isBelowLine(node, node.length);
  });
  const entry = nodes[nodeIndex];
  if (!entry) return 0;
  const offset = findFirstIndex(entry.node.length - 1, (index) => isBelowLine(entry.node, index + 1));
  return entry.startIndex + offset;
}

/** A binary search, so that few off-screen sections have to be laid out. Returns `maxIndex` if none matches. */
function findFirstIndex(maxIndex: number, isMatch: (index: number) => boolean): number {
  let [low, high] = [0, maxIndex];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isMatch(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
