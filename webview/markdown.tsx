// A seat's Markdown, with no raw HTML, no images, and no link but to the web.
import DOMPurify from 'dompurify';
import markdownIt from 'markdown-it';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';

const markdown = markdownIt({ html: false }).disable('image');

export function Markdown({ text }: { text: string }): JSX.Element {
  const html = useMemo(
    () =>
      DOMPurify.sanitize(markdown.render(text), { ALLOWED_URI_REGEXP: /^https?:/i, FORBID_ATTR: ['style'] }),
    [text],
  );
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
