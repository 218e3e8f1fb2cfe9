// tokendiet's own Python environment. Agents' configs name its program, so it keeps one path through upgrades.

const { execFile } = require("node:child_process");
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const WINDOWS = process.platform === "win32";
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const VERSION_CHECK = "import sys; sys.exit(sys.version_info < (3, 11))";
const REMOVAL = { recursive: true, force: true };
const LOCK_MILLISECONDS = 30 * 60_000;

class PythonMissing extends Error {}

class Environment {
  constructor(storage, extensionFolder, log) {
    this.storage = storage;
    this.folder = path.join(storage, "environment");
    this.scripts = path.join(this.folder, WINDOWS ? "Scripts" : "bin");
    this.stampFile = path.join(this.folder, "installed.json");
    this.wheel = path.join(extensionFolder, fs.readdirSync(extensionFolder).find((name) => name.endsWith(".whl")));
    this.wheelHash = createHash("sha256").update(fs.readFileSync(this.wheel)).digest("hex");
    this.log = log;
  }

  exists() {
    return fs.existsSync(this.stampFile);
  }

  isCurrent(wanted) {
    // The link to Python dangles once the system has replaced that version.
    const whole = this.exists() && fs.existsSync(this.#script("python"));
    return whole && fs.readFileSync(this.stampFile, "utf8") === this.#stamp(wanted);
  }

  /** Builds the environment for `{python, packs}`. If that fails, the one that agents were using stays. */
  async install(wanted) {
    fs.mkdirSync(this.storage, { recursive: true });
    const unlock = await lock(path.join(this.storage, "install.lock"));
    const previous = `${this.folder}-previous`;
    try {
      if (this.isCurrent(wanted)) return;
      const python = await this.#findPython(wanted.python);
      if (this.exists()) {
        fs.rmSync(previous, REMOVAL);
        fs.renameSync(this.folder, previous);
      }
      await this.#execute(python, ["-I", "-m", "venv", "--clear", this.folder]);
      const pip = ["-I", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"];
      await this.#execute(this.#script("python"), [...pip, "--", this.wheel, ...wanted.packs]);
      fs.writeFileSync(this.stampFile, this.#stamp(wanted));
      fs.rmSync(previous, REMOVAL);
    } catch (error) {
      throw error instanceof PythonMissing ? error : new Error(`its Python environment was not set up. ${error.message}`);
    } finally {
      try {
        if (!this.exists() && fs.existsSync(previous)) {
          fs.rmSync(this.folder, REMOVAL);
          fs.renameSync(previous, this.folder);
        }
      } finally {
        unlock();
      }
    }
  }

  tokendiet(directory, ...words) {
    return this.#execute(this.#script("tokendiet"), ["-C", directory, ...words]);
  }

  #script(name) {
    return path.join(this.scripts, WINDOWS ? `${name}.exe` : name);
  }

  #stamp({ python, packs }) {
    return JSON.stringify([this.wheelHash, python, packs]);
  }

  async #findPython(configured) {
    for (const python of configured ? [configured.replace(/^~(?=[/\\])/, os.homedir())] : PYTHONS) {
      try {
        await this.#execute(python, ["-I", "-c", VERSION_CHECK]);
        return python;
      } catch (error) {
        this.log(`${python} is not Python 3.11 or later: ${error.message}`);
      }
    }
    const cause = configured ? `${configured} is missing or older` : "none was found on PATH";
    throw new PythonMissing(`Python 3.11 or later is needed, and ${cause}. Install it, or set tokendiet.pythonPath.`);
  }

  #execute(program, words) {
    // Never in the workspace, where a file could stand in for a program or a module.
    const options = { cwd: this.storage, windowsHide: true, maxBuffer: 64 << 20 };
    return new Promise((resolve, reject) => {
      const child = execFile(program, words, options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        this.log(stdout + stderr);
        const lastLines = (stderr.trim() || stdout.trim()).split("\n").slice(-2).join(" ");
        reject(new Error(lastLines.replace(/^tokendiet: /, "") || error.message));
      });
      child.stdin.end();
    });
  }
}

/** After an update, every open window wants to install at once. Returns the function that unlocks. */
async function lock(file) {
  for (; ; await sleep(500)) {
    try {
      fs.writeFileSync(file, String(process.pid), { flag: "wx" });
      return () => fs.rmSync(file, REMOVAL);
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
      if (isAbandoned(file)) fs.rmSync(file, REMOVAL);
    }
  }
}

function isAbandoned(file) {
  try {
    process.kill(Number(fs.readFileSync(file, "utf8")), 0);
    return Date.now() - fs.statSync(file).mtimeMs > LOCK_MILLISECONDS;
  } catch (error) {
    return error.code !== "ENOENT";
  }
}

module.exports = { Environment, PythonMissing };
