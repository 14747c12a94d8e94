// Markdown for a terminal. Only marks are taken away: every word and every address that a seat wrote is shown.
import MarkdownIt, { type Token } from 'markdown-it';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { type Format, hasColour, inert, paint } from './style.ts';

interface Node {
  token: Token;
  children: Node[];
}

// These rules hide text, or change it: a Windows path, an entity in a snippet, a definition that nothing refers to.
const parser = new MarkdownIt().disable(['reference', 'escape', 'entity', 'link', 'image', 'autolink']);

export function renderMarkdown(text: string, columns: number): string {
  const source = inert(text);
  const tokens = parser.parse(source, {});
  // The parser drops whatever is nested deeper than it goes.
  if (tokens.some(({ level }) => level > 40)) return source;
  return blocks(treeOf(tokens), columns, source.split('\n')).join('\n');
}

function treeOf(tokens: Token[]): Node[] {
  const root: Node[] = [];
  const open = [root];
  for (const token of tokens) {
    const node: Node = { token, children: [] };
    if (token.nesting < 0) open.pop();
    else open.at(-1)?.push(node);
    if (token.nesting > 0) open.push(node.children);
  }
  return root;
}

function blocks(nodes: Node[], columns: number, source: string[]): string[] {
  // The paragraphs of a tight list are hidden, and no blank line follows them.
  return nodes.flatMap((node, at) => [
    ...(at > 0 && !nodes[at - 1]?.token.hidden ? [''] : []),
    ...block(node, columns, source),
  ]);
}

function block(node: Node, columns: number, source: string[]): string[] {
  const { token, children } = node;
  switch (token.type) {
    case 'heading_open':
      return wrap(
        `${hasColour() ? '' : `${'#'.repeat(Number(token.tag[1]))} `}${inline(children)}`,
        columns,
      ).map((line) => paint(token.tag < 'h3' ? ['bold', 'underline'] : 'bold', line));
    case 'fence':
    case 'code_block': {
      const code = token.content.replace(/\n$/, '').split('\n');
      // Never wrapped, so that it can be copied.
      return [
        ...(token.info ? [paint('dim', token.info)] : []),
        ...code.map((line) => `    ${paint('cyan', line)}`),
      ];
    }
    case 'blockquote_open':
      return blocks(children, columns - 2, source).map((line) => `${paint('dim', '│')} ${line}`);
    case 'bullet_list_open':
    case 'ordered_list_open':
      return children.flatMap((item) => {
        const mark = item.token.info
          ? `${item.token.info}. `
          : `${item.token.markup === '*' ? '-' : item.token.markup} `;
        const [first = '', ...rest] = blocks(item.children, columns - mark.length, source);
        return [mark + first, ...rest.map((line) => line && ' '.repeat(mark.length) + line)];
      });
    case 'table_open':
      return table(node, columns, source.slice(...(token.map ?? [0, 0])));
    case 'hr':
      return [paint('dim', '─'.repeat(Math.max(3, Math.min(columns, 40))))];
    default:
      return wrap(inline(children), columns);
  }
}

/** It stays as it was written if it is too wide, or if a row has cells that the parser would leave out. */
function table({ children }: Node, columns: number, written: string[]): string[] {
  const rows = children
    .flatMap((part) => part.children)
    .map((row) => row.children.map((cell) => inline(cell.children)));
  const widths =
    rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? '')), 0)) ?? [];
  const cellsOf = (line: string): number =>
    line
      .trim()
      .replace(/^\||\|$/g, '')
      .split(/(?<!\\)\|/).length;
  if (
    widths.reduce((sum, width) => sum + width + 2, -2) > columns ||
    written.some((line) => cellsOf(line) > widths.length)
  )
    return written;
  const [head = '', ...body] = rows.map((row) =>
    row
      .map((cell, at) => cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell)))
      .join('  ')
      .trimEnd(),
  );
  return [paint('bold', head), paint('dim', widths.map((width) => '─'.repeat(width)).join('  ')), ...body];
}

function inline(nodes: Node[]): string {
  return spans(treeOf(nodes.flatMap(({ token }) => token.children ?? [])));
}

function spans(nodes: Node[]): string {
  let text = '';
  for (const { token, children } of nodes) {
    const { type, markup, content } = token;
    if (type.endsWith('break')) text += '\n';
    else if (type === 'text') text += content;
    else if (type === 'code_inline')
      text += hasColour() ? styled('cyan', content) : markup + content + markup;
    // Underscores, and stars inside a word, are more often code: __init__.py, a*b*c, src/**/*.ts.
    else if (hasColour() && markup.startsWith('*') && /^$|[\s("']/.test(text.slice(-1)))
      text += styled(type === 'strong_open' ? 'bold' : 'italic', spans(children));
    else text += markup + spans(children) + markup;
  }
  return text;
}

/** Word by word, so that a style never runs across the end of a line into a margin. */
function styled(format: Format, text: string): string {
  return text.replace(/\S+/g, (word) => paint(format, word));
}

/** Breaks lines between words, where a terminal would break them anywhere. */
export function wrap(text: string, columns: number): string[] {
  return text.split('\n').flatMap((line) => {
    const indent = line.slice(0, line.length - line.trimStart().length);
    const rows = wrapAnsi(line, Math.max(columns - indent.length, 20)).split('\n');
    return rows.map((row) => indent + row);
  });
}
