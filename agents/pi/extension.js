// Pi has no command hooks, so this passes its events to `tokendiet hook`. SETUP is written above it.
import { execFile } from "node:child_process";

const OWNER = Symbol.for("tokendiet.extension");
const SOURCES = { startup: "startup", new: "clear", reload: "resume", resume: "resume", fork: "fork" };

function run(args, cwd, input, timeout) {
  return new Promise((resolve) => {
    const options = { cwd, timeout, windowsHide: true };
    const child = execFile(SETUP.program, args, options, (error, stdout, stderr) => resolve({ error, stdout, stderr }));
    child.stdin?.on("error", () => {}).end(input);
  });
}

async function hook(event, ctx) {
  if (!SETUP.hook) return "";
  try {
    const session = ctx.sessionManager;
    const payload = { ...event, cwd: ctx.cwd, session_id: session.getSessionId(), transcript_path: session.getSessionFile() };
    const { stdout } = await run(SETUP.hook, ctx.cwd, JSON.stringify(payload), SETUP.hookMilliseconds);
    const reply = JSON.parse(stdout || "{}");
    if (reply.notice) ctx.ui.notify(reply.notice, "info");
    return reply.context ?? "";
  } catch {
    return ""; // a hook never gets in the agent's way
  }
}

async function command(args, ctx) {
  const words = (args.match(/'[^']*'|"[^"]*"|\S+/g) ?? ["status"]).map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
  const { error, stdout, stderr } = SETUP.commands.includes(words[0])
    ? await run(words, ctx.cwd, "", 0)
    : { error: true, stdout: "", stderr: `Usage: /tokendiet ${SETUP.commands.join(" | ")}` };
  const output = (stdout + stderr).trimEnd() || error?.message || "Done.";
  if (ctx.hasUI) ctx.ui.notify(output, error ? "error" : "info");
  else console.log(output);
}

export default function (pi) {
  let map = "";
  // The package and a repository's own copy may both be loaded. The first to see the session start does the work.
  const on = (name, handler) => pi.on(name, (event, ctx) => (globalThis[OWNER] === pi ? handler(event, ctx) : undefined));

  if (SETUP.server) pi.registerMcpServer("tokendiet", SETUP.server);
  pi.on("session_start", () => void (globalThis[OWNER] ??= pi));
  on("session_start", async (event, ctx) => {
    pi.registerCommand("tokendiet", {
      description: SETUP.commands.join(", "),
      getArgumentCompletions: (typed) =>
        SETUP.commands.filter((name) => name.startsWith(typed)).map((name) => ({ value: name, label: name })),
      handler: command,
    });
    // `pi --continue` is a "startup" too.
    const resumed = ctx.sessionManager.getEntries().some((entry) => entry.type === "message");
    const source = resumed && event.reason === "startup" ? "resume" : SOURCES[event.reason];
    map = await hook({ type: "session_start", source }, ctx);
  });
  on("session_compact", async (_, ctx) => {
    map = await hook({ type: "session_start", source: "compact" }, ctx);
  });
  on("before_agent_start", async (event, ctx) => {
    if (map) event.systemPromptOptions.sections.repo_map = map;
    const content = await hook({ type: event.type, prompt: event.prompt }, ctx);
    if (content) return { message: { customType: "tokendiet", content, display: false } };
  });
  on("tool_result", async (event, ctx) => {
    const text = SETUP.tools.includes(event.toolName) && (await hook(event, ctx));
    if (text) return { content: [...event.content, { type: "text", text }] };
  });
  on("agent_end", async (event, ctx) => void (await hook({ type: event.type }, ctx)));
  on("session_shutdown", async (event, ctx) => {
    delete globalThis[OWNER];
    await hook({ type: event.type }, ctx);
  });
}
