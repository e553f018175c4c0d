// The programs of the first two sets, which share a Python and a Node folder.
import { existsSync } from "node:fs";
import { PYTHON, run, TOOLS } from "../common.mjs";

export async function installFirstTwo() {
  if (!existsSync("/usr/share/adminer") || !existsSync("/usr/bin/sqlite3"))
    await run([
      "apt-get",
      "install",
      "-y",
      "--no-install-recommends",
      "sqlite3",
      "php-cli",
      "php-sqlite3",
      "php-mbstring",
      "adminer",
    ]);
  if (!existsSync(`${TOOLS}/gitea`))
    await run(["micromamba", "create", "-y", "-p", `${TOOLS}/gitea`, "-c", "conda-forge", "gitea=1.25.5"]);
  if (!existsSync(`${TOOLS}/py/bin/wagtail`)) {
    await run(["python3", "-m", "venv", `${TOOLS}/py`]);
    await run([
      PYTHON,
      "-m",
      "pip",
      "install",
      "django==5.2.20",
      "wagtail==8.1.1",
      "datasette==0.65.7",
      "roundup==2.6.0",
    ]);
  }
  if (!existsSync(`${TOOLS}/node/node_modules`))
    await run([
      "npm",
      "install",
      "--prefix",
      `${TOOLS}/node`,
      "--ignore-scripts",
      "tiddlywiki@5.4.1",
      "node-red@4.1.18",
    ]);
}
