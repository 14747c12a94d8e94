// A box for a person's own words. Escape closes it, and what they had typed is there when it next opens.
import * as vscode from 'vscode';

const drafts = new Map<string, string>();

type Options = Pick<vscode.InputBoxOptions, 'title' | 'prompt' | 'placeHolder'> & {
  validateInput?(text: string): string | undefined;
};

/** Boxes with the same `key` share a draft. */
export function askForText(key: string, options: Options): Promise<string | undefined> {
  const { title, prompt, placeHolder: placeholder, validateInput } = options;
  const value = drafts.get(key) ?? '';
  const box = Object.assign(vscode.window.createInputBox(), {
    title,
    prompt,
    placeholder,
    value,
    ignoreFocusOut: true,
  });
  return new Promise<string | undefined>((resolve) => {
    box.onDidChangeValue(() => {
      box.validationMessage = undefined;
    });
    box.onDidAccept(() => {
      box.validationMessage = validateInput?.(box.value);
      if (!box.validationMessage) resolve(box.value);
    });
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).then((text) => {
    if (text === undefined) drafts.set(key, box.value);
    else drafts.delete(key);
    box.dispose();
    return text;
  });
}
