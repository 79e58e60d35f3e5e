import type { Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

/** Constructs that would hide or change the characters of a plain text. Without them, HTML is text too. */
const DISABLED_CONSTRUCTS = [
  "characterEscape",
  "characterReference",
  "codeIndented",
  "definition",
  "gfmFootnoteDefinition",
  "hardBreakEscape",
  "htmlFlow",
  "htmlText",
  "setextUnderline",
];

const OPTIONS = {
  // A single tilde marks a range in Korean, as in `3~4시`.
  extensions: [gfm({ singleTilde: false }), { disable: { null: DISABLED_CONSTRUCTS } }],
  // The transform that finds further links creates nodes without a `position`, which rendering requires.
  mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
};

export function parseMarkdown(source: string): Root {
  return fromMarkdown(source, OPTIONS);
}
