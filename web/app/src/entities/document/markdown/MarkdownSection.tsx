import { Fragment, memo } from "react";
import { renderMarkdown } from "./renderBlocks";
import type { Block } from "./splitBlocks";

/** The entry point of the Markdown chunk, which is loaded on demand. */
export default memo(function MarkdownSection({ blocks }: { blocks: Block[] }) {
  return blocks.map(({ source, isPlain }, index) => (
    <Fragment key={index}>{isPlain ? `${source}\n` : renderMarkdown(source)}</Fragment>
  ));
});
