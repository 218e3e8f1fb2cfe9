// The commands. Each runs the tokendiet command line on one workspace folder or on all of them.

const path = require("node:path");
const vscode = require("vscode");
const { Environment, PythonMissing } = require("./environment.cjs");
const { Status, folders } = require("./status.cjs");

const REFRESH_MILLISECONDS = 120_000;

function activate(context) {
  const output = vscode.window.createOutputChannel("tokendiet");
  const log = (text) => output.appendLine(text);
  const environment = new Environment(context.globalStorageUri.fsPath, context.extensionPath, log);
  const status = new Status(environment);
  const panels = new Map();
  let queue = Promise.resolve();

  /** One job at a time, so that no command runs while the environment is being replaced. */
  function enqueue(job) {
    queue = queue.then(job).catch((error) => void showError(error, output));
    return queue;
  }

  async function install() {
    const settings = vscode.workspace.getConfiguration("tokendiet");
    const wanted = { python: settings.get("pythonPath"), packs: settings.get("languagePacks") };
    if (!environment.isCurrent(wanted)) await status.during("installing", () => environment.install(wanted));
    // For agents that run in a terminal here. It goes last, so that it hides no other Python.
    context.environmentVariableCollection.append("PATH", path.delimiter + environment.scripts);
  }

  function run(activity, folder, ...words) {
    return status.during(activity, async () => log(await environment.tokendiet(folder.uri.fsPath, ...words)));
  }

  const commands = {
    async enable(folder) {
      await run("indexing", folder, "init", "--yes", ...initOptions(folder));
      const message = `tokendiet is on in ${folder.name}. Start a new agent session to use it.`;
      vscode.window.showInformationMessage(message, "Next Steps").then((chosen) => chosen && output.show());
    },
    disable: (folder) => run("disabling", folder, "uninit", "--yes"),
    reindex: (folder) => run("indexing", folder, "index", "--rebuild"),
    async report(folder) {
      showPage(panels, folder, await environment.tokendiet(folder.uri.fsPath, "report", "--format=html"));
      await status.refresh();
    },
  };

  async function command(name, uri) {
    for (const folder of await chooseFolders(uri)) {
      await enqueue(async () => {
        // An upgrade that cannot be installed must not stand in the way of disabling.
        if (name === "enable" || !environment.exists()) await install();
        await commands[name](folder);
      });
    }
  }

  const refresh = () => enqueue(() => status.refresh());
  // Nothing is downloaded until the user first runs a command.
  const update = () => enqueue(() => vscode.workspace.isTrusted && environment.exists() && install()).then(refresh);
  const timer = setInterval(() => vscode.window.state.focused && refresh(), REFRESH_MILLISECONDS);
  const changesInstall = (event) => ["pythonPath", "languagePacks"].some((key) => event.affectsConfiguration(`tokendiet.${key}`));
  context.subscriptions.push(
    output,
    status,
    { dispose: () => clearInterval(timer) },
    ...Object.keys(commands).map((name) => vscode.commands.registerCommand(`tokendiet.${name}`, (uri) => command(name, uri))),
    vscode.window.onDidChangeActiveTextEditor(() => status.draw()),
    vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
    vscode.workspace.onDidChangeConfiguration((event) => changesInstall(event) && update()),
  );
  status.draw();
  update();
}

async function chooseFolders(uri) {
  if (!vscode.workspace.isTrusted) {
    const message = "tokendiet runs only in a trusted workspace.";
    const chosen = await vscode.window.showWarningMessage(message, "Manage Trust");
    if (chosen) await vscode.commands.executeCommand("workbench.trust.manage");
    return [];
  }
  const open = folders().filter((folder) => !uri || folder.uri.fsPath === uri.fsPath);
  if (!open.length) vscode.window.showWarningMessage("Open a folder to use tokendiet.");
  if (open.length < 2) return open;
  const items = open.map((folder) => ({ label: folder.name, description: folder.uri.fsPath, chosen: [folder] }));
  const all = { label: "All folders", chosen: open };
  return (await vscode.window.showQuickPick([...items, all], { placeHolder: "Which folder?" }))?.chosen ?? [];
}

function initOptions(folder) {
  const settings = vscode.workspace.getConfiguration("tokendiet", folder);
  const [agents, budget] = [settings.get("agents"), settings.get("mapBudget")];
  return [...(agents.length ? [`--agents=${agents.join(",")}`] : []), ...(budget === null ? [] : [`--budget=${budget}`])];
}

function showPage(panels, folder, html) {
  const key = folder.uri.fsPath;
  if (!panels.has(key)) {
    const created = vscode.window.createWebviewPanel("tokendiet.report", `tokendiet: ${folder.name}`, vscode.ViewColumn.Active, {
      enableScripts: false,
      localResourceRoots: [],
    });
    created.onDidDispose(() => panels.delete(key));
    panels.set(key, created);
  }
  panels.get(key).webview.html = html;
  panels.get(key).reveal();
}

async function showError(error, output) {
  const action = error instanceof PythonMissing ? "Open Settings" : "Show Log";
  // A message may quote the repository's files, and a notification would turn [text](command:...) into a link.
  if (!(await vscode.window.showErrorMessage(`tokendiet: ${error.message.replaceAll("](", "] (")}`, action))) return;
  if (error instanceof PythonMissing) vscode.commands.executeCommand("workbench.action.openSettings", "tokendiet.pythonPath");
  else output.show();
}

module.exports = { activate };
