import { lazy, memo, startTransition, Suspense, useEffect, useRef, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import "./content.css";
import { type Block, BLOCK_LENGTH, splitBlocks } from "./markdown/splitBlocks";
import { useMessages } from "./messages";

const MarkdownSection = lazy(() => import("./markdown/MarkdownSection"));

/** The first sections are formatted at once, and the others when they come near the viewport. */
const EAGER_SECTION_COUNT = 2;

/** Renders a document's Markdown. The work does not grow with the part of the document that is off screen. */
export const DocumentContent = memo(function DocumentContent({ content }: { content: string }) {
  const messages = useMessages();
  return (
    <article className="card document-content">
      {content ? (
        groupSections(splitBlocks(content)).map((blocks, index) => (
          <Section key={index} blocks={blocks} isEager={index < EAGER_SECTION_COUNT} />
        ))
      ) : (
        <p className="muted">{messages.emptyContent}</p>
      )}
    </article>
  );
});

function groupSections(blocks: Block[]): Block[][] {
  const sections: Block[][] = [];
  let sectionLength = Infinity;
  for (const block of blocks) {
    if (sectionLength >= BLOCK_LENGTH) {
      sections.push([]);
      sectionLength = 0;
    }
    sections.at(-1)?.push(block);
    sectionLength += block.source.length + 1;
  }
  return sections;
}

/** Shows the source until it is formatted, and also if the parser cannot be loaded or overflows the stack. */
function Section({ blocks, isEager }: { blocks: Block[]; isEager: boolean }) {
  const ref = useRef<HTMLDivElement>(null);
  // The blocks as of the last time that the section was near the viewport.
  const [visibleBlocks, setVisibleBlocks] = useState<Block[]>();
  const [isNearViewport, setIsNearViewport] = useState(false);
  useEffect(() => {
    if (isEager || !ref.current) return;
    const observer = new IntersectionObserver(
      (entries) => {
        const isIntersecting = entries.at(-1)?.isIntersecting ?? false;
        startTransition(() => {
          setIsNearViewport(isIntersecting);
          if (isIntersecting) setVisibleBlocks(blocks);
        });
      },
      { rootMargin: "200% 0px" },
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [blocks, isEager]);

  const source = blocks.map((block) => `${block.source}\n`).join("");
  // A section stays formatted after it is scrolled away, but a new text is not parsed off screen.
  const isFormatted = isEager || isNearViewport || visibleBlocks === blocks;
  return (
    <div ref={ref} style={{ containIntrinsicHeight: `auto ${source.split("\n").length}lh` }}>
      {isFormatted ? (
        <ErrorBoundary fallback={source} resetKeys={[source]}>
          <Suspense fallback={source}>
            <MarkdownSection blocks={blocks} />
          </Suspense>
        </ErrorBoundary>
      ) : (
        source
      )}
    </div>
  );
}
