/**
 * Renders emphasis, code and links. All other text is copied from the source and not from the syntax tree,
 * which has lost the indentation and the repeated spaces.
 */
import type { Nodes, PhrasingContent } from "mdast";
import type { ReactNode } from "react";

const ALLOWED_URL = /^(?:https?:\/\/|mailto:)/i;
const ELEMENT_BY_TYPE = { strong: "strong", emphasis: "em", delete: "s" } as const;

export const getStart = (node: Nodes): number => node.position?.start.offset ?? 0;
export const getEnd = (node: Nodes): number => node.position?.end.offset ?? 0;

export interface InlineContext {
  source: string;
  /** Removes from a slice of `source` the characters that belong to the enclosing list, quote or table. */
  cleanText: (text: string) => string;
}

/** Renders `nodes`, and the source around them from offset `start` to offset `end`. */
export function renderInline(
  nodes: PhrasingContent[],
  context: InlineContext,
  start = nodes[0] ? getStart(nodes[0]) : 0,
  end = getEnd(nodes.at(-1) ?? { type: "break" }),
): ReactNode[] {
  const output: ReactNode[] = [];
  let offset = start;
  for (const node of nodes) {
    const element = renderElement(node, context);
    if (!element) continue;
    output.push(context.cleanText(context.source.slice(offset, getStart(node))), element);
    offset = getEnd(node);
  }
  return [...output, context.cleanText(context.source.slice(offset, end))];
}

/** Returns undefined for a node that is shown as typed. */
function renderElement(node: PhrasingContent, context: InlineContext): ReactNode {
  const key = getStart(node);
  switch (node.type) {
    case "strong":
    case "emphasis":
    case "delete": {
      // Markers inside a word (`2*3*4`, `dir\*.txt`, `좋아~~ 그래~~`) or around symbols (`*^^*`) are ordinary characters.
      const isInsideWord = /[\p{L}\p{N}\\]/u.test(context.source.charAt(key - 1));
      const hasWord = /[\p{L}\p{N}]/u.test(context.source.slice(key, getEnd(node)));
      if ((isInsideWord && node.type !== "strong") || !hasWord) return undefined;
      const Element = ELEMENT_BY_TYPE[node.type];
      return <Element key={key}>{renderInline(node.children, context)}</Element>;
    }
    case "inlineCode":
      return <code key={key}>{node.value}</code>;
    // An image becomes a link, so that opening a document sends no request to another host.
    case "image":
    case "link": {
      if (!ALLOWED_URL.test(node.url)) return undefined;
      const label =
        node.type === "image" ? node.alt : node.children.length > 0 && renderInline(node.children, context);
      return (
        <a key={key} href={node.url} title={node.title ?? undefined} target="_blank" rel="noreferrer">
          {label || node.url}
        </a>
      );
    }
    default:
      return undefined;
  }
}
