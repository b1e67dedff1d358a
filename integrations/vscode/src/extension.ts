// Starts `kratchet lsp` for YAML and JSON files.

import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, type Executable } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("kratchet.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("kratchet")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const previous = client;
  client = undefined;
  if (previous?.isRunning()) {
    await previous.dispose();
  }
}

async function restart(): Promise<void> {
  await deactivate();
  const documentSelector = [
    { scheme: "file", language: "yaml" },
    { scheme: "file", language: "json" },
    { scheme: "untitled", language: "yaml" },
  ];
  const program = server();
  client = new LanguageClient("kratchet", "kratchet", program, { documentSelector });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot run ${program.command}. Install kratchet, or set kratchet.path.`);
  }
}

// The scope "machine" keeps a workspace's settings out of both values. A relative path would let its files in, so the
// server does not start in the workspace.
function server(): Executable {
  const settings = vscode.workspace.getConfiguration("kratchet");
  return {
    command: settings.get<string>("path") || "kratchet",
    args: ["lsp", ...settings.get<string[]>("arguments", [])],
    options: { cwd: homedir() },
  };
}
