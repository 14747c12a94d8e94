// What can be said of a page without a browser. None of its code runs.
import { posix } from 'node:path';
import { textIn, type View } from '../../engine/ports/view.ts';
import { bullets } from '../../protocol/markup.ts';
import { failed, notChecked, type Scene, type Verdict } from '../gate.ts';
import { elementsOf } from '../parsers/html.ts';
import { parseScript } from '../parsers/script.ts';

const UNSEEN = ['title', 'style', 'template', 'noscript'];
const SEEN = [
  'script',
  'img',
  'svg',
  'canvas',
  'video',
  'audio',
  'iframe',
  'input',
  'button',
  'select',
  'textarea',
  'div',
];

export async function smokeCheck(path: string, scene: Scene, why: string): Promise<Verdict> {
  const faults = await faultsOf(scene.view, path, scene);
  const which = `${why}, so this was only a smoke check and the page was not run.`;
  if (faults.length === 0)
    return { outcome: 'passed', detail: `${which} It has content, its files exist and its handlers parse.` };
  const before = (await scene.base.read(path)).kind === 'file' ? await faultsOf(scene.base, path, scene) : [];
  const detail = `${which}\n${bullets(faults)}`;
  return faults.every((fault) => before.includes(fault))
    ? notChecked(`It failed in the same way before the change. ${detail}`)
    : failed(detail);
}

async function faultsOf(view: View, path: string, { exists, partial }: Scene): Promise<string[]> {
  const elements = elementsOf(await textIn(view, path));
  const hasContent = elements.some(
    ({ name, text }) => SEEN.includes(name) || (text.trim() && !UNSEEN.includes(name)),
  );
  const lost = elements
    .map(({ name, attributes: { src, href, rel } }) =>
      name === 'script' ? src : rel === 'stylesheet' && href,
    )
    .flatMap((address) =>
      address && !/^([a-z]+:|\/)/i.test(address)
        ? [address.replace(/[?#].*/, '').replaceAll('%20', ' ')]
        : [],
    )
    .map((address) => posix.join(posix.dirname(path), address))
    .filter((file) => !partial && !exists(file));
  const broken = elements.flatMap(({ name, attributes }) =>
    Object.entries(attributes)
      .filter(
        ([attribute, code]) => /^on[a-z]+$/.test(attribute) && parseScript(code ?? '', 'handler.js').fault,
      )
      .map(([attribute]) => `The ${attribute} of a <${name}> does not parse.`),
  );
  return [
    ...(hasContent ? [] : ['The page is blank.']),
    ...lost.map((file) => `It loads ${file}, which does not exist.`),
    ...broken,
  ];
}
