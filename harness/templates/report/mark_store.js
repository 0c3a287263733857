// Keeps a marker's work in the browser, at every keystroke.
/* exported Store */

/** @typedef {{edited: number, saved?: number}} Stamped */

/** @type {(request: IDBRequest) => Promise<any>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// IndexedDB reaches the disk at once, but may drop a write as the page closes. localStorage does
// neither, and tells other tabs. So it holds the last change as well.
class Store {
  /**
   * @param {string} name
   * @param {Map<string, Stamped>} records Updated in place, by whichever version is the latest.
   * @param {{onChange: () => void, onFailure: () => void}} listeners
   */
  constructor(name, records, { onChange, onFailure }) {
    this.name = name;
    this.records = records;
    this.onFailure = onFailure;
    addEventListener("storage", ({ key, newValue }) => {
      if (key === name && newValue && this.merge(JSON.parse(newValue)).length) onChange();
    });
  }

  async open() {
    try {
      const opening = indexedDB.open(this.name);
      opening.onupgradeneeded = () => opening.result.createObjectStore("records");
      this.database = await answerTo(opening);
      const last = JSON.parse(localStorage.getItem(this.name)) ?? [];
      this.merge(await answerTo(this.database.transaction("records").objectStore("records").getAll()));
      this.write(this.merge(last));
    } catch {
      this.onFailure();
    }
  }

  /**
   * @param {[string, Stamped][]} others
   * @returns {string[]} the keys of the records that changed.
   */
  merge(others) {
    const taken = others.filter(([key, { edited, saved = 0 }]) => {
      const own = this.records.get(key);
      return own && (edited > own.edited || (edited === own.edited && saved > (own.saved ?? 0)));
    });
    for (const [key, other] of taken) Object.assign(this.records.get(key), other);
    return taken.map(([key]) => key);
  }

  /** @param {string} key Of a record that was just edited. */
  touch(key) {
    const record = this.records.get(key);
    // Another machine's clock may have been ahead.
    record.edited = Math.max(Date.now(), record.edited + 1);
    this.write([key]);
  }

  /** @returns {string[]} */
  unsaved() {
    return [...this.records].filter(([, it]) => it.edited > (it.saved ?? 0)).map(([key]) => key);
  }

  markSaved() {
    const keys = this.unsaved();
    for (const key of keys) this.records.get(key).saved = this.records.get(key).edited;
    this.write(keys);
  }

  /** @param {string[]} keys */
  write(keys) {
    if (!keys.length) return;
    const entries = keys.map((key) => [key, this.records.get(key)]);
    try {
      const transaction = this.database.transaction("records", "readwrite", { durability: "strict" });
      transaction.onabort = this.onFailure;
      for (const entry of entries) transaction.objectStore("records").put(entry, entry[0]);
      transaction.commit();
      localStorage.setItem(this.name, JSON.stringify(entries));
    } catch {
      this.onFailure();
    }
  }
}
