// HTML forgives everything, so what is checked is the scripts inside it.
import { type DefaultTreeAdapterTypes as Html, parse } from 'parse5';
import { parseJson } from './json.ts';
import { faultAt, type Parsed } from './parsers.ts';
import { parseScript } from './script.ts';

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  /** The text directly inside it, and the line on which that begins. */
  text: string;
  line: number;
  closed: boolean;
}

export function elementsOf(html: string): Element[] {
  const elements: Element[] = [];
  const open: Html.ChildNode[] = parse(html, { sourceCodeLocationInfo: true }).childNodes.toReversed();
  for (let node = open.pop(); node; node = open.pop()) {
    if (!('tagName' in node)) continue;
    elements.push({
      name: node.tagName,
      attributes: Object.fromEntries(node.attrs.map(({ name, value }) => [name, value])),
      text: node.childNodes.map((child) => ('value' in child ? child.value : '')).join(''),
      line: node.sourceCodeLocation?.startTag?.endLine ?? 1,
      closed: Boolean(node.sourceCodeLocation?.endTag) || node.namespaceURI.endsWith('svg'),
    });
    for (const child of node.childNodes.toReversed()) open.push(child);
  }
  return elements;
}

export function parseHtml(html: string): Parsed {
  const imports: string[] = [];
  for (const { name, attributes, text, line, closed } of elementsOf(html)) {
    if (name !== 'script') continue;
    if (!closed) return faultAt(html, line, 'This <script> is never closed, so it would not run.');
    if (attributes.src || text.trim() === '') continue;
    const type = attributes.type?.toLowerCase() ?? '';
    // Padded, so that the parser counts lines as the page does.
    const source = '\n'.repeat(line - 1) + text;
    let parsed: Parsed = {};
    if (/^(importmap|application\/(ld\+)?json)$/.test(type)) parsed = parseJson(source, 'inline.json');
    else if (/^(|module|(text|application)\/(javascript|babel))$/.test(type))
      parsed = parseScript(source, type === 'module' ? 'inline.mjs' : 'inline.js');
    if (parsed.fault || parsed.doubt) return parsed;
    imports.push(...(parsed.imports ?? []));
  }
  return { imports };
}
