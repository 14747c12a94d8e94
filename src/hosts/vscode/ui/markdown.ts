// Markdown for chat and comments. A seat's text may be formatted, but it loads no image and cannot spill into ours.
// It is never marked as trusted, so the editor itself makes its command links and its HTML inert.
import { fenceFor } from '../../../protocol/text/markup.ts';

const FENCE = /^\s*(`{3,}|~{3,})/;

/** Text that shows exactly as it is. */
export function literal(text: string): string {
  return text.replace(/[\\`*_{}[\]<>#+!|~$&]/g, '\\$&');
}

/** The same, on one line, except that a command between backticks shows as code. */
export function literalLine(text: string): string {
  const parts = text.replace(/[\r\n]+/g, ' ').split(/(?<=^|\s)(`[^`]+`)(?=$|[\s.,:;])/);
  return parts.map((part, index) => (index % 2 === 1 ? part : literal(part))).join('');
}

/** A list would draw `$(name)` as an icon. */
export function withoutIcons(label: string): string {
  return label.replaceAll('$(', '\\$(');
}

/** It works only in Markdown that is trusted with `command`. */
export function commandLink(label: string, command: string, argument: object, title?: string): string {
  const query = encodeURIComponent(JSON.stringify([argument])).replace(
    /[()]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
  return `[${label}](command:${command}?${query}${title ? ` "${title}"` : ''})`;
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text);
  return `${fence}\n${text}\n${fence}`;
}

/** Chat hides the end of a long line in a block, and wraps one in a span. */
export function wrappedCode(text: string): string {
  const span = (line: string): string => `${fenceFor(line, 0)} ${line} ${fenceFor(line, 0)}`;
  return text
    .split(/\r\n?|\n/)
    .map(span)
    .join('  \n');
}

export function seatMarkdown(text: string): string {
  const markdown = new SeatMarkdown();
  return (
    text
      .split('\n')
      .map((line) => markdown.line(line))
      .join('') + markdown.end()
  );
}

/** Passes a seat's Markdown on line by line. */
export class SeatMarkdown {
  private fence: string | undefined;

  line(text: string): string {
    const marker = FENCE.exec(text)?.[1];
    if (marker && this.fence === undefined) this.fence = marker;
    else if (marker?.startsWith(this.fence ?? '') && text.trim() === marker) this.fence = undefined;
    // Fetching an image would tell its host whatever the seat put in the address. Only the renderer knows for sure
    // what is code, so images are broken everywhere, by an invisible space. `vec![1]` is spared: it could be one
    // only through a definition, and those are broken too.
    const withoutImages = text.replace(/!(?=\[(?:.*\]\(|[^\]]*$|.*(?:\[|\\\])))/g, '!\u200b');
    return `${withoutImages.replace(/\]:(?=\s*(?:<|\S*[/\\&]|https?:|$))/gi, ']\u200b:')}\n`;
  }

  /** Closes a fence that the seat left open. */
  end(): string {
    const closing = this.fence ? `${this.fence}\n` : '';
    this.fence = undefined;
    return `${closing}\n`;
  }
}
