import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import MarkdownSection from "../../src/entities/document/markdown/MarkdownSection.tsx";
import { BLOCK_LENGTH, splitBlocks } from "../../src/entities/document/markdown/splitBlocks.ts";

const renderHtml = (text: string) =>
  renderToStaticMarkup(createElement(MarkdownSection, { blocks: splitBlocks(text) }));

/** Returns the text as `white-space: pre-wrap` lays it out. */
function renderText(text: string): string {
  return renderHtml(text)
    .replaceAll(/<\/(p|h\d)>/g, "\n")
    .replaceAll(/<[^>]+>/g, "")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&")
    .replace(/\n$/, "");
}

test.each([
  "one\ntwo\n\n\n\nthree\n",
  "\n\n  indented\n      deeper\n\ttab   and   spaces  \nend",
  "Notes\n\n    four spaces\n    are not code",
  "Total\n=====\n42",
  "C:\\new\\*.txt and \\\\server\\share ¯\\_(ツ)_/¯ end\\\nnext",
  "2*3*4 = 24, snake_case_name, 3~4시 10~12명, 좋아~~ 그래~~ *^^*",
  "[1]: https://example.com/source\n[^2]: a note [^2]",
  "a | b\nc | d",
  "<b>bold</b> <script>alert(1)</script> &amp; <!-- note -->\n<div>\n  x\n</div>",
  "2027. 1. 7. 회의\n\n3. third\n7. seventh\nafter",
  "1) a\n2) b\n+ 5",
  ">_< sorry\n~~~~~~\n```\nnot closed\n#\n#1 fan",
])("the plain text %j reads as it was typed", (text) => {
  expect(renderText(text)).toBe(text);
  expect(renderText(text.replaceAll("\n", "\r\n"))).toBe(text);
});

test.each([
  ["# Plan", '<h2 data-depth="1">Plan</h2>'],
  ["**굵게**는 *a* ~~b~~ `c`", "<strong>굵게</strong>는 <em>a</em> <s>b</s> <code>c</code>"],
  ["- a\n  - b", /<ul><li>.*a.*<ul><li>.*b/],
  ["- a\n  aligned\n    deeper", "<p>a\naligned\n  deeper</p>"],
  ["- a\nSunday", "</ul><p>Sunday</p>"],
  ["- [x] **milk**\n- [ ] eggs", /<input[^>]* checked=""[^>]*>.*<p><strong>milk<\/strong>.*<p>eggs/],
  [
    "| a | b |\n|---|--:|\n| 1 | 2 | extra |\nafter",
    /<th>a<.*"right">2<.*<td>extra<.*<\/table><\/div><p>after/,
  ],
  ["> a\n> b", "<blockquote><p>a\nb</p></blockquote>"],
  ["```\n- a\n\nb\n```", "<pre><code>- a\n\nb</code></pre>"],
  ["[site](HTTPS://example.com)", /<a href="HTTPS:\/\/example.com"[^>]*rel="noreferrer">site</],
  ["see www.example.com.", /href="http:\/\/www.example.com".*<\/a>\./],
  ["mum@example.com", 'href="mailto:mum@example.com"'],
  ["![cat](https://example.com/cat.png)", /^<p><a href="https:\/\/example.com\/cat.png"[^>]*>cat<\/a><\/p>$/],
])("%j is formatted", (text, expectedHtml) => {
  expect(renderHtml(text)).toMatch(expectedHtml);
});

test.each([
  "[a](javascript:alert(1))",
  "[a](/settings)",
  "[a](//example.com)",
  "![a](data:image/png,x)",
  "<tel:123>",
])("%s stays text, because only http, https and mailto are linked", (text) => {
  expect(renderHtml(text)).not.toMatch(/<(a|img) /);
  expect(renderText(text)).toBe(text);
});

test("a long table is parsed in parts, each with the header, and loses no row", () => {
  const rowCount = BLOCK_LENGTH / 4;
  const html = renderHtml(`| head |\n|---|\n${"| cell |\n".repeat(rowCount)}`);
  expect(html.match(/<th>head/g)?.length).toBeGreaterThan(1);
  expect(html.match(/<td>cell/g)).toHaveLength(rowCount);
});

test("a line too long to parse quickly is shown as typed", () => {
  const text = "[*a* ".repeat(BLOCK_LENGTH);
  expect(renderHtml(text)).toBe(`${text}\n`);
});
