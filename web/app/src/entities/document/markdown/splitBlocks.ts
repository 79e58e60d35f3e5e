/**
 * Splits a document into blocks that are parsed separately. This bounds the time of each parse, and ends a
 * list, quote or table at the first unindented line without its marker, where Markdown would absorb that line.
 */

export interface Block {
  /** Lines joined with LF, without a final line ending. */
  source: string;
  /** True if the block is shown as typed, without parsing. */
  isPlain: boolean;
}

type LineKind = "list" | "quote" | "table" | "fence" | "plain" | "text";

/** A block ends at the first unindented line after this length, and at any line after twice this length. */
export const BLOCK_LENGTH = 4_000;
/** Longer blocks are not parsed, because the parser takes quadratic time on some input. */
const MAX_PARSED_LENGTH = 4 * BLOCK_LENGTH;

const FENCE_OPENER = /^\s*```+[^`]*$/;
const FENCE_CLOSER = /^\s*```+\s*$/;
const TABLE_DELIMITER_ROW = /^[\s|:]*-[\s|:-]*$/;
/** A row of tildes, an unclosed fence, an emoticon such as `>_<`, or a date such as `2027. 1. 7.` */
const FALSE_MARKER = /^\s*(?:~~~|```|>[^\s>]|\d+\. +\d+\.)/;

function classifyLine(line: string, previousKind: LineKind): LineKind {
  if (FALSE_MARKER.test(line)) return "plain";
  if (/^\s*(?:[-+*]|\d+[.)])(?:\s|$)/.test(line)) return "list";
  if (previousKind === "list" && /^(?:\s|$)/.test(line)) return "list";
  if (/^\s*>/.test(line)) return "quote";
  return line.includes("|") ? "table" : "text";
}

/** Returns the two lines with which the next part of a long table starts, or none for any other block. */
function getTableHeader([header = "", delimiter = ""]: string[]): string[] {
  const isTable = header.includes("|") && delimiter.includes("|") && TABLE_DELIMITER_ROW.test(delimiter);
  return isTable && header.length + delimiter.length < BLOCK_LENGTH ? [header, delimiter] : [];
}

export function splitBlocks(text: string): Block[] {
  const lines = text.split(/\r\n?|\n/);
  const lastCloserIndex = lines.findLastIndex((line) => FENCE_CLOSER.test(line));
  const blocks: Block[] = [];
  let blockLines: string[] = [];
  let blockLength = 0;
  let blockKind: LineKind = "text";
  let isInFence = false;
  const endBlock = () => {
    const isPlain = blockKind === "plain" || blockLength > MAX_PARSED_LENGTH;
    if (blockLines.length > 0) blocks.push({ source: blockLines.join("\n"), isPlain });
    [blockLines, blockLength] = [[], 0];
  };

  for (const [index, line] of lines.entries()) {
    if (isInFence) isInFence = !FENCE_CLOSER.test(line);
    else {
      isInFence = index < lastCloserIndex && FENCE_OPENER.test(line);
      const kind: LineKind = isInFence ? "fence" : classifyLine(line, blockKind);
      const isFull = blockLength > (/^\s/.test(line) ? 2 : 1) * BLOCK_LENGTH;
      if (kind !== blockKind || isFull) {
        const repeatedLines = kind === blockKind ? getTableHeader(blockLines) : [];
        endBlock();
        blockLines = repeatedLines;
        blockKind = kind;
      }
    }
    blockLines.push(line);
    blockLength += line.length + 1;
  }
  endBlock();
  return blocks;
}
