// One visit to one page, in a browser context that shares nothing with the last.
import { textIn, type View } from '../../engine/ports/view.ts';
import { type Browser, Unanswered } from './browser.ts';
import { Site } from './site.ts';
import { Tab, type Visit } from './tab.ts';

export async function visit(browser: Browser, view: View, path: string): Promise<Visit> {
  const { browserContextId } = await browser.send<{ browserContextId: string }>(
    'Target.createBrowserContext',
  );
  await browser.send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId });
  const { targetId } = await browser.send<{ targetId: string }>('Target.createTarget', {
    url: 'about:blank',
    browserContextId,
  });
  const { sessionId } = await browser.send<{ sessionId: string }>('Target.attachToTarget', {
    targetId,
    flatten: true,
  });
  const tab = new Tab(
    (method, params) => browser.send(method, params, sessionId),
    new Site(view, path, await textIn(view, path)),
  );
  browser.events.on(sessionId, (method, params) => tab.hear(method, params).catch(() => {}));
  try {
    await tab.open(path);
    await tab.explore();
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    tab.fault('The page stopped responding.');
  } finally {
    browser.events.removeAllListeners(sessionId);
    await browser.send('Target.disposeBrowserContext', { browserContextId }).catch(() => {});
  }
  return tab.result;
}
