/** Renders a Markdown syntax tree for a container with `white-space: pre-wrap`, keeping every blank line. */
import type { List, ListItem, RootContent, Table } from "mdast";
import { Fragment, type ReactNode } from "react";
import { parseMarkdown } from "./parseMarkdown";
import { getEnd, getStart, renderInline } from "./renderInline";

const getFirstLine = (node: RootContent) => node.position?.start.line ?? 1;
const getLastLine = (node: RootContent) => node.position?.end.line ?? 1;
const createBlankLines = (count: number) => "\n".repeat(Math.max(0, count));

export function renderMarkdown(source: string): ReactNode {
  const { children } = parseMarkdown(source);
  const [first, last] = [children[0], children.at(-1)];
  if (!first || !last) return `${source}\n`;
  return (
    <>
      {createBlankLines(getFirstLine(first) - 1)}
      {renderSiblings(children, source, 0)}
      {createBlankLines(source.split("\n").length - getLastLine(last))}
    </>
  );
}

/** `column` is the number of characters on each line that belong to the enclosing lists and quotes. */
function renderSiblings(nodes: RootContent[], source: string, column: number): ReactNode {
  return nodes.map((node, index) => {
    const previous = nodes[index - 1];
    return (
      <Fragment key={index}>
        {previous && createBlankLines(getFirstLine(node) - getLastLine(previous) - 1)}
        {renderBlock(node, source, column)}
      </Fragment>
    );
  });
}

function renderBlock(node: RootContent, source: string, column: number): ReactNode {
  const lineStart = source.lastIndexOf("\n", getStart(node) - 1) + 1;
  const indentation = /^[ \t]*/.exec(source.slice(lineStart + column, getStart(node)))?.[0] ?? "";
  const containerPrefix = new RegExp(`\\n[ \\t>]{0,${column}}`, "g");
  const context = { source, cleanText: (text: string) => text.replaceAll(containerPrefix, "\n") };
  switch (node.type) {
    case "paragraph":
      return (
        <p>
          {indentation}
          {renderInline(node.children, context)}
        </p>
      );
    case "heading": {
      if (node.children.length === 0) break;
      // The page title is the only `h1`.
      const Heading = node.depth <= 2 ? "h2" : "h3";
      return <Heading data-depth={node.depth}>{renderInline(node.children, context)}</Heading>;
    }
    case "list":
      return renderList(node, source, indentation);
    case "blockquote":
      if (node.children.length === 0) break;
      return <blockquote>{renderSiblings(node.children, source, getStart(node) - lineStart + 2)}</blockquote>;
    case "table":
      return renderTable(node, source);
    case "code":
      return (
        <pre>
          <code>{node.value}</code>
        </pre>
      );
    case "thematicBreak":
      return <hr />;
  }
  return <p>{indentation + context.cleanText(source.slice(getStart(node), getEnd(node)))}</p>;
}

/** Markers are text, so that numbers stay as typed, in any order, and so does a `+`. */
function renderList(list: List, source: string, indentation: string): ReactNode {
  const Element = list.ordered ? "ol" : "ul";
  const getItemColumn = (item: ListItem) => item.position?.start.column ?? 1;
  const minColumn = Math.min(...list.children.map(getItemColumn));
  return (
    <Element>
      {list.children.map((item, index) => {
        const [prefix = "", marker = ""] =
          /^(\S+)[ \t]*/.exec(source.slice(getStart(item), getEnd(item))) ?? [];
        const isTask = typeof item.checked === "boolean";
        const content = renderSiblings(item.children, source, getItemColumn(item) - 1 + prefix.length);
        const next = list.children[index + 1];
        const blankLineCount = next ? getFirstLine(next) - getLastLine(item) - 1 : 0;
        const extraIndentation = getItemColumn(item) - (index === 0 ? getItemColumn(item) : minColumn);
        const [paragraph] = item.children;
        return (
          <li key={index} style={blankLineCount > 0 ? { marginBottom: `${blankLineCount}lh` } : undefined}>
            <span className="list-marker">
              {indentation + " ".repeat(extraIndentation)}
              {list.ordered || marker === "+" ? `${marker} ` : !isTask && "• "}
              {isTask && paragraph && (
                <input
                  type="checkbox"
                  checked={!!item.checked}
                  disabled
                  aria-label={source.slice(getStart(paragraph), getEnd(paragraph)).replace(/^\[.\]/, "")}
                />
              )}
            </span>
            <div>{content}</div>
          </li>
        );
      })}
    </Element>
  );
}

/** Cells beyond the header's are rendered too, although Markdown drops them. */
function renderTable({ children: rows, align }: Table, source: string): ReactNode {
  const context = { source, cleanText: (text: string) => text.replaceAll("\\|", "|") };
  const [header, ...body] = rows.map((row, rowIndex) => (
    <tr key={rowIndex}>
      {row.children.map((cell, columnIndex) => {
        const Cell = rowIndex === 0 && cell.children.length > 0 ? "th" : "td";
        return (
          <Cell key={columnIndex} data-align={align?.[columnIndex] ?? undefined}>
            {renderInline(cell.children, context)}
          </Cell>
        );
      })}
    </tr>
  ));
  return (
    // Focusable, so that a wide table can be scrolled with the keyboard.
    <div className="table-scroller" tabIndex={0}>
      <table>
        <thead>{header}</thead>
        <tbody>{body}</tbody>
      </table>
    </div>
  );
}
