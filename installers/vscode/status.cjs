// The status bar item. It is about the folder of the active editor.

const vscode = require("vscode");

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

class Status {
  constructor(environment) {
    this.environment = environment;
    this.item = vscode.window.createStatusBarItem("tokendiet.status", vscode.StatusBarAlignment.Right);
    this.item.name = "tokendiet";
    this.known = new Map(); // by folder path: {enabled, saved} or {error}
    this.activity = "";
    this.refreshes = 0;
  }

  /** Shows `activity` until the work is done. */
  async during(activity, work) {
    this.activity = activity;
    this.draw();
    try {
      return await work();
    } finally {
      await this.refresh();
      this.activity = "";
      this.draw();
    }
  }

  async refresh() {
    const [turn, known] = [++this.refreshes, new Map()];
    for (const { uri } of vscode.workspace.isTrusted && this.environment.exists() ? folders() : []) {
      known.set(uri.fsPath, await this.#ask(uri.fsPath).catch((error) => ({ error: error.message })));
    }
    if (turn === this.refreshes) this.known = known;
    this.draw();
  }

  draw() {
    const active = vscode.window.activeTextEditor?.document.uri;
    const open = folders().find(({ index }) => index === this.folder?.index);
    this.folder = (active && vscode.workspace.getWorkspaceFolder(active)) ?? open ?? folders()[0];
    if (!this.folder) return this.item.hide();
    const [text, tooltip, command] = this.#describe(this.known.get(this.folder.uri.fsPath) ?? {});
    const name = folders().length > 1 && !this.activity ? ` (${this.folder.name})` : "";
    this.item.text = `${this.activity ? "$(sync~spin) " : ""}tokendiet${name}: ${text}`;
    this.item.tooltip = tooltip;
    this.item.command = command && { command, title: tooltip, arguments: [this.folder.uri] };
    this.item.show();
  }

  dispose() {
    this.item.dispose();
  }

  #describe({ enabled, saved, error }) {
    if (this.activity) return [this.activity, ""];
    if (!vscode.workspace.isTrusted) return ["off", "Trust this workspace to use tokendiet.", "tokendiet.enable"];
    if (error) return ["error", error, "tokendiet.report"];
    if (!enabled) return ["off", "Click to enable tokendiet for this folder.", "tokendiet.enable"];
    const tooltip = "An estimate at cache prices, against a careful agent and net of overhead. Click for the report.";
    return [`${COMPACT.format(Math.abs(saved))} tokens ${saved < 0 ? "lost" : "saved"}`, tooltip, "tokendiet.report"];
  }

  async #ask(directory) {
    const json = async (command) => JSON.parse(await this.environment.tokendiet(directory, command, "--format=json"));
    if (!(await json("status")).agents.length) return { enabled: false };
    return { enabled: true, saved: (await json("report")).estimated.net.careful };
  }
}

function folders() {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
}

module.exports = { Status, folders };
