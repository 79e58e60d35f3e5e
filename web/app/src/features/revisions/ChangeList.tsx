import { useState } from "react";
import type { Hunk, TextSpan } from "@/entities/document/compareTexts";
import { Button } from "@/ui/Button";
import { useMessages } from "./messages";

/** Each page adds this many characters, so that a rewrite of a long document does not block the page. */
const PAGE_LENGTH = 20_000;

/** Returns the start of `hunks` that has `maxLength` characters, and whether anything was left out. */
function truncateHunks(hunks: Hunk[], maxLength: number): { visibleHunks: Hunk[]; isTruncated: boolean } {
  const visibleHunks: Hunk[] = [];
  let remainingLength = maxLength;
  for (const hunk of hunks) {
    const visibleSpans: Hunk = [];
    visibleHunks.push(visibleSpans);
    for (const { kind, text } of hunk) {
      visibleSpans.push({ kind, text: text.slice(0, remainingLength) });
      remainingLength -= text.length;
      if (remainingLength < 0) return { visibleHunks, isTruncated: true };
    }
  }
  return { visibleHunks, isTruncated: false };
}

export function ChangeList({ title, content }: { title: Hunk | undefined; content: Hunk[] }) {
  const messages = useMessages();
  const [maxLength, setMaxLength] = useState(PAGE_LENGTH);
  const { visibleHunks, isTruncated } = truncateHunks(content, maxLength);
  const renderSpan = ({ kind, text }: TextSpan, index: number) => {
    if (kind === "unchanged") return text;
    const Element = kind === "added" ? "ins" : "del";
    // A change of blank lines alone would otherwise be invisible.
    return (
      <Element key={index} data-label={messages[kind]}>
        {text.trim() ? text : text.replaceAll("\n", "↵\n")}
      </Element>
    );
  };
  return (
    <div className="changes stack compact">
      {title && <h2>{title.map(renderSpan)}</h2>}
      {content.length === 0 && <p className="muted">{messages.sameText}</p>}
      {visibleHunks.map((hunk, index) => (
        <p className="hunk" key={index}>
          {hunk.map(renderSpan)}
        </p>
      ))}
      {isTruncated && (
        <Button onClick={() => setMaxLength(maxLength + PAGE_LENGTH)}>{messages.moreChanges}</Button>
      )}
    </div>
  );
}
