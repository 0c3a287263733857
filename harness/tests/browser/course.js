// Scratch courses, graded by the real binary.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const repository = fileURLToPath(new URL("../../..", import.meta.url));
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "botmark-browser-"));
export const GREEDY = "code/bots/sequential/greedy_bot.rs";

export const bot = (body) => `use botmark_sdk::prelude::*;
#[derive(Default)]
pub struct GreedyBot;
impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        ${body}
    }
}
`;

export class Course {
  constructor(name, settings) {
    this.root = path.join(scratch, name);
    this.write("assignment.toml", `format = 1\nseed = 7\n${settings}\n`);
    for (const maze of ["released/simple", "released/deadly-grid-1", "dealer/market-1"]) {
      this.copy(`graphs/${maze}.toml`, `graphs/${maze}.toml`);
    }
  }

  write(inside, text) {
    fs.mkdirSync(path.dirname(path.join(this.root, inside)), { recursive: true });
    fs.writeFileSync(path.join(this.root, inside), text);
  }

  copy(from, inside) {
    fs.cpSync(path.join(repository, from), path.join(this.root, inside), { recursive: true });
  }

  run(...args) {
    return this.exits(0, ...args);
  }

  exits(status, ...args) {
    const env = { BOTMARK_CACHE: path.join(scratch, "cache"), ...process.env };
    const ran = spawnSync(process.env.BOTMARK, args, { cwd: this.root, env, encoding: "utf8" });
    if (ran.status !== status) throw new Error(`botmark ${args}: ${ran.error ?? ran.stdout + ran.stderr}`);
    return ran.stdout;
  }

  url(inside) {
    return pathToFileURL(path.join(this.root, inside)).href;
  }

  results() {
    return JSON.parse(fs.readFileSync(path.join(this.root, "reports/results.json")));
  }
}
