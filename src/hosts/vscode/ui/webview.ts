// A page of ours in a panel. It may load nothing but its own script and our styles.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

export function fillWebview(
  panel: vscode.WebviewPanel,
  extensionUri: vscode.Uri,
  script: string,
  title: string,
): void {
  const { webview } = panel;
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  const nonce = randomUUID();
  const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="stylesheet" nonce="${nonce}" href="${asset(`${script}.css`)}">
</head>
<body><script nonce="${nonce}" src="${asset(`${script}.js`)}"></script></body>
</html>`;
}
