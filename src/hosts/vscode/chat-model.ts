// Chat refuses every request, a participant's too, until a model is selected. Offering one of our own lets
// @gang work with no Copilot and no sign-in.
import * as vscode from 'vscode';

export const CHAT_VENDOR = 'gang-of-8';

const MODEL = {
  id: 'gang-of-8',
  name: 'Gang of 8',
  family: 'gang-of-8',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 10_000,
  // Without these two the model is left out of the picker in the default chat mode.
  capabilities: { toolCalling: true },
  isUserSelectable: true,
};

export function registerChatModel(): vscode.Disposable {
  const registration = vscode.lm.registerLanguageModelChatProvider(CHAT_VENDOR, {
    provideLanguageModelChatInformation: async () => [MODEL],
    async provideLanguageModelChatResponse(_model, _messages, _options, progress) {
      progress.report(
        new vscode.LanguageModelTextPart('Start your message with `@gang` to put the gang to work.'),
      );
    },
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
  });
  // Makes the workbench load the list; otherwise the first request fails.
  void vscode.lm.selectChatModels({ vendor: CHAT_VENDOR }).then(undefined, () => {});
  return registration;
}
