// Markdown for chat. A seat's text may be formatted, but it loads no image and cannot spill into ours.
import * as vscode from 'vscode';

const FENCE = /^\s*(`{3,}|~{3,})/;

/** Text that shows exactly as it is. */
export function literal(text: string): string {
  return text.replace(/[\\`*_{}[\]<>#+!|~$&]/g, '\\$&');
}

/** Passes a seat's Markdown on line by line. */
export class SeatMarkdown {
  private fence: string | undefined;

  line(text: string): vscode.MarkdownString {
    const marker = FENCE.exec(text)?.[1];
    if (marker && this.fence === undefined) this.fence = marker;
    else if (marker?.startsWith(this.fence ?? '') && text.trim() === marker) this.fence = undefined;
    // Fetching an image would tell its host whatever the seat put in the address. Code gets no exception,
    // since only the renderer knows for sure what is code; `vec![1]` is spared as it cannot be an inline image.
    const safe = text
      .replace(/!(?=\[[^\]]*(?:\]\(|$))/g, '!\u200b')
      .replace(/^(\W*\[[^\]]*\]):(?=\s*(?:<?[a-z]*:?\/\/|$))/i, '$1\u200b:');
    return new vscode.MarkdownString(`${safe}\n`);
  }

  /** Closes a fence that the seat left open. */
  end(): string {
    const closing = this.fence ? `${this.fence}\n` : '';
    this.fence = undefined;
    return `${closing}\n`;
  }
}
