// Keeps the page and the file in step: saves after a pause, and watches for changes made elsewhere.

import { byId, element } from "./dom.js";
import { dismiss, notify } from "./notices.js";
import { Conflict, readFile, Stopped, writeFile } from "./server.js";

const PAUSE_MS = 800;
const WATCH_MS = 1500;

export class Saving {
  #version;
  #name;
  #saved = ""; // the state of the page that the file holds
  #conflict = false;
  #pause = null;
  #turn = Promise.resolve();

  /** `page` can `open` a text, and gives its `state`, the `text` of a state and a `copy` that needs no engine. */
  constructor(page) {
    this.page = page;
    addEventListener("beforeunload", (event) => this.#isUnsaved() && event.preventDefault());
    // The user may be on the way to a terminal or an upload.
    addEventListener("blur", () => this.#pause && this.save());
  }

  async start() {
    await this.#inTurn(() => this.#watch());
    setTimeout(() => this.start(), WATCH_MS);
  }

  edited() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.save(), PAUSE_MS);
    this.#showStatus();
  }

  save() {
    clearTimeout(this.#pause);
    this.#pause = null;
    return this.#inTurn(async () => {
      if (this.#conflict || (!this.#isUnsaved() && this.#version)) return;
      const state = this.page.state();
      const text = await this.page.text(state);
      this.#version = (await writeFile(text, this.#version)).version;
      this.#saved = state;
      dismiss("file");
      if (typeof state === "string") await this.#open(await readFile(), state);
    }, "Not saved");
  }

  /** Tells the user of a failure, in words that start with `what`. */
  failed(error, what, subject = "file") {
    const download = { "Download a copy": () => this.#download() };
    if (error instanceof Stopped) {
      const advice = this.#isUnsaved()
        ? "What you typed is still here: download a copy before you close this page."
        : "All that you typed is in the file. To go on, run “derivant edit” again.";
      notify("stopped", `derivant has stopped, so nothing more is checked or saved. ${advice}`, download);
    } else if (error instanceof Conflict) {
      this.#conflict = true;
      notify("file", `${this.#name} was changed elsewhere. Your latest edits are not saved, so as not to overwrite that.`, {
        ...download,
        "Drop my edits and load the file": () => this.#inTurn(async () => this.#open(await readFile(), this.page.state())),
      });
    } else notify(subject, `${what}: ${error.message}`, download);
  }

  /** Reading and writing take turns, so that our own save is never taken for someone else's. */
  #inTurn(job, what = "The file cannot be read") {
    this.#turn = this.#turn
      .then(job)
      .catch((error) => this.failed(error, what))
      .then(() => this.#showStatus());
    return this.#turn;
  }

  async #watch() {
    const file = await readFile(this.#version);
    if (document.querySelector(".notice.stopped")) {
      dismiss("stopped");
      this.page.resume();
    }
    if (file.version === this.#version) {
      if (this.#conflict) dismiss("file");
      this.#conflict = false;
    } else if (this.#version === undefined) await this.#open(file, this.page.state());
    else if (!file.version) {
      this.#version = "";
      this.#conflict = false;
      notify("file", `${this.#name} was moved or deleted. Saving will make it again.`);
    } else if (this.#isUnsaved()) throw new Conflict();
    else {
      await this.#open(file, this.#saved);
      notify("loaded", `${this.#name} was changed elsewhere, and has been loaded again.`, { OK: () => dismiss("loaded") });
    }
  }

  /** Shows the file in place of `state`, unless more is typed while the engine reads it. */
  async #open(file, state) {
    if (!(await this.page.open(file.text, () => this.page.state() === state))) throw new Conflict();
    [this.#version, this.#name, this.#saved, this.#conflict] = [file.version, file.name, this.page.state(), false];
    byId("name").textContent = file.name;
    document.title = `${file.name} – derivant`;
    dismiss("file");
  }

  #isUnsaved() {
    return this.page.state() !== this.#saved;
  }

  #showStatus() {
    byId("saved").textContent = this.#isUnsaved() ? "not saved" : this.#version ? "saved" : "new file";
  }

  async #download() {
    const text = await this.page.text(this.page.state()).catch(() => this.page.copy());
    const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
    element("a", { href, download: this.#name.replace(/(\.ya?ml)?$/i, " (copy).yaml") }).click();
  }
}
