import type { CSSProperties } from "react";

const graphemeSegmenter = new Intl.Segmenter();
const HUES = [25, 60, 95, 140, 185, 235, 290, 340];

export function Avatar({ name }: { name: string }) {
  const hash = Array.from(name).reduce(
    (sum, character) => (sum * 33 + (character.codePointAt(0) ?? 0)) % 9973,
    0,
  );
  return (
    <span className="avatar" aria-hidden style={{ "--hue": HUES[hash % HUES.length] } as CSSProperties}>
      {graphemeSegmenter.segment(name).containing(0)?.segment.toUpperCase()}
    </span>
  );
}
