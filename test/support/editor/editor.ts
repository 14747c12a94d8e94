// Drives the editor as a person does: by keyboard and mouse.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, inject, vi } from 'vitest';
import { startSeats } from '../cli.ts';
import { type Files, Machine } from '../machine.ts';
import { ROOT } from '../tools.ts';
import { type LaunchOptions, launchEditor } from './launch.ts';

export { hasEditor } from './installed.ts';

/** Each theme's name, and the classes of the window and of a webview once it has taken effect. */
export const THEMES = {
  dark: ['Dark Modern', 'vs-dark', 'vscode-dark'],
  light: ['Light Modern', 'vs', 'vscode-light'],
  contrast: ['Dark High Contrast', 'hc-black', 'vscode-high-contrast'],
};

export class Editor {
  private constructor(
    readonly page: Page,
    readonly userData: string,
    readonly close: () => Promise<void>,
  ) {}

  static async open(machine: Machine, options: LaunchOptions = {}) {
    const { page, userData, close } = await launchEditor(machine, options);
    page.setDefaultTimeout(45_000);
    const editor = new Editor(page, userData, close);
    // The editor adds a login shell's PATH, so it finds the sandbox, and every first run waits at the question.
    const no = editor.dialog('Allow all sandboxed').getByRole('button', { name: 'Ask Each Time' });
    const decline = (): Promise<void> => no.click({ timeout: 0 }).then(decline);
    if (!options.asksConsent) decline().catch(() => {});
    await editor.showViews().catch(async (error) => {
      await editor.screenshot('failed to start');
      await close();
      throw error;
    });
    return editor;
  }

  /** Also waits for the extension: until it is active, the views say that they have no data provider. */
  async showViews() {
    const icon = this.page.locator('.activitybar a[aria-label^="Gang of 8"]');
    await icon.waitFor();
    if (!(await this.view('Runs').isVisible())) await icon.click();
    await this.view('Runs')
      .locator('.welcome-view-content .monaco-button, .monaco-list-row')
      .first()
      .waitFor();
    await this.view('Roster').getByText('no data provider').waitFor({ state: 'hidden' });
  }

  view(title: string) {
    return this.page.locator('.sidebar .pane', {
      has: this.page.locator(`.pane-header h3:text-is("${title}")`),
    });
  }

  row(view: string, text: string) {
    return this.view(view).locator('.monaco-list-row', { hasText: text }).first();
  }

  async command(title: string) {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(path: string) {
    await this.quickOpen(path, path.split('/').at(-1));
    await this.page.locator('.tab.active', { hasText: path.split('/').at(-1) }).waitFor();
  }

  private async quickOpen(typed: string, shown: string) {
    const box = this.page.locator('.quick-input-box input');
    const rows = this.page.locator('.quick-input-list .monaco-list-row', { hasText: shown });
    // The whole label, since the part that was typed is an element of its own in longer ones too.
    const whole = new RegExp(`^${shown.replace(/[^\w\s]/g, '\\$&')}$`);
    const exact = rows.filter({ has: this.page.locator('.label-name', { hasText: whole }) });
    // Whatever is still opening may take the focus, which closes the palette; a person would try again.
    for (let tries = 1; ; tries++) {
      // Short at first, since a palette that has closed is waited for in vain.
      const timeout = Math.min(750 * 2 ** (tries - 1), 12_000);
      try {
        // A webview that has the focus may swallow the key.
        if (await this.page.evaluate(() => document.activeElement?.tagName === 'IFRAME'))
          await this.page.locator('.part.statusbar').focus();
        await this.page.keyboard.press('F1');
        await box.fill(typed, { timeout });
        await rows.first().waitFor({ timeout });
        const row = ((await exact.count()) > 0 ? exact : rows).first();
        await row.hover({ timeout });
        // Never cut short, or the command might run twice.
        return await row.click({ timeout: 8000 });
      } catch (error) {
        if (tries === 6) throw error;
      }
    }
  }

  /** Runs a command that asks for one line of text. */
  async request(command: string, text: string) {
    await this.command(command);
    await this.answerBox(command, text);
  }

  async answerBox(title: string, text: string) {
    await this.page.locator('.quick-input-title:visible', { hasText: title }).waitFor();
    await this.page.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  async chat(text: string) {
    await this.command('Chat: Open Chat');
    await this.page
      .locator('.chat-input-toolbars [aria-label^="Pick Model"]', { hasText: 'Gang of 8' })
      .waitFor();
    await this.page.locator('.interactive-input-part .monaco-editor').first().click();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press('Enter');
    await this.page
      .locator('.interactive-request', { hasText: text.split(' ').at(-1) })
      .last()
      .waitFor();
    return this.page.locator('.interactive-response').last();
  }

  titleButton(label: string) {
    return this.page.locator(`.editor-actions [aria-label="${label}"]`);
  }

  notification(text: string) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  get panel() {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.showViews();
  }

  /** Clicks the plus sign in the margin of a line of the review. */
  async commentOn(line: RegExp) {
    const row = this.page.locator('.multiDiffEntry .editor.modified .view-line', { hasText: line });
    const plus = this.page.locator('.multiDiffEntry .comment-range-glyph.line-hover').first();
    // Comments that are still opening push the line away from the pointer.
    await vi.waitFor(
      async () => {
        await this.page.mouse.move(0, 0);
        await row.hover();
        await sleep(500);
        const [mark, target] = [await plus.boundingBox({ timeout: 1000 }), await row.boundingBox()];
        expect(Math.abs(mark.y - target.y)).toBeLessThan(target.height / 2);
      },
      { timeout: 45_000 },
    );
    await plus.click({ force: true });
  }

  /** Types into a new comment box, and leaves the text there. */
  async typeComment(line: RegExp, text: string) {
    await this.commentOn(line);
    await this.page.locator('.comment-form .monaco-editor.focused').waitFor();
    await this.page.keyboard.type(text);
  }

  dialog(text: string) {
    return this.page.locator('.monaco-dialog-box', { hasText: text });
  }

  async useTheme(name: string) {
    const [label, marker] = THEMES[name];
    await this.command('Preferences: Color Theme');
    await this.page.locator('.quick-input-box input[placeholder^="Select Color Theme"]').fill(label);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
    await this.page.locator(`.monaco-workbench.${marker}`).waitFor();
  }

  comment(text: string) {
    return this.page.locator('.review-widget:visible', { hasText: text }).first();
  }

  async tidy() {
    await this.page.mouse.move(0, 0);
    await this.command('View: Close All Editors');
    await this.command('Notifications: Clear All Notifications');
  }

  screenshot(name: string) {
    return this.page.screenshot({ path: join(ROOT, 'test-results', `${name.replace(/\W+/g, '-')}.png`) });
  }
}

/** One window, with real scripted seats, for all the tests of a suite. Suites share a server, and each starts clean. */
export function sharedEditor(files: Files, options: LaunchOptions & { seats?: string[] } = {}) {
  const shared = {} as { machine: Machine; editor: Editor; seats: Awaited<ReturnType<typeof startSeats>> };
  const { folder, address } = inject('sharedEditor') ?? {};
  beforeAll(async () => {
    for (const used of folder ? ['project', 'store', 'editor/User'] : [])
      rmSync(join(folder, used), { recursive: true, force: true, maxRetries: 5 });
    shared.seats = await startSeats({}, options.seats ?? ['ada', 'bob', 'cy']);
    shared.machine = new Machine(files, folder).configure({ seats: shared.seats.seats });
    shared.editor = await Editor.open(shared.machine, { ...options, address });
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await shared.editor.screenshot(`failed ${task.name}`);
    await shared.editor.tidy();
  });
  afterAll(async () => {
    await shared.editor?.close();
    shared.seats.close();
    if (!folder) shared.machine.remove();
  });
  return shared;
}
