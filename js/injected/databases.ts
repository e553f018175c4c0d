// An origin's IndexedDB in the format of Playwright's storage state. Both functions run alone, as source text.

interface Keyed {
  keyPath?: string;
  keyPathArray?: string[];
}

/** What JSON cannot hold is `…Encoded`. */
interface StoredRecord {
  key?: unknown;
  keyEncoded?: Encoded;
  value?: unknown;
  valueEncoded?: Encoded;
}

interface Store extends Keyed {
  name: string;
  autoIncrement: boolean;
  indexes: (Keyed & { name: string; multiEntry: boolean; unique: boolean })[];
  records: StoredRecord[];
}

export interface Database {
  name: string;
  version: number;
  stores: Store[];
}

interface Tagged {
  /** undefined, null, NaN, Infinity, -Infinity or -0. */
  v?: string;
  /** A date, a BigInt and a RegExp. */
  d?: string;
  bi?: string;
  r?: { p: string; f: string };
  /** A typed array and a buffer, in base64. */
  ta?: { b: string; k: string };
  ab?: { b: string };
  /** An array and an object, with the number by which a `ref` means them. */
  a?: Encoded[];
  o?: { k: string; v: Encoded }[];
  id?: number;
  ref?: number;
}

/** Newer versions of Playwright write an array, an object, a Map and a Set as a list that starts with a letter. */
type Encoded = Tagged | string | number | boolean | Encoded[];

export interface SavedDatabases {
  databases: Database[];
  hasAny: boolean;
  /** The kinds of value that the format has no place for, such as Blob. */
  unsaved: string[];
}

export async function readDatabases(withRecords: boolean): Promise<SavedDatabases> {
  const listed = await indexedDB.databases();
  const unsaved = new Set<string>();
  const result = <T>(request: IDBRequest<T>) =>
    new Promise<T>((resolve, reject) =>
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }),
    );
  const base64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice("[object ".length, -1);
  const keyed = (path: string | string[] | null) =>
    Array.isArray(path) ? { keyPathArray: path } : { keyPath: path ?? undefined };
  const record = (part: "key" | "value", whole: unknown) => {
    const ids = new Map<unknown, number>();
    let isJson = true;
    const encode = (value: unknown): Encoded => {
      const kind = kindOf(value);
      if (kind === "String" || kind === "Boolean" || (Number.isFinite(value) && !Object.is(value, -0)))
        return value as Encoded;
      if (value === null) return { v: "null" };
      if (!ids.has(value) && (kind === "Array" || kind === "Object")) {
        const id = ids.set(value, ids.size + 1).size;
        return Array.isArray(value)
          ? { a: Array.from(value, encode), id }
          : { o: Object.entries(value as object).map(([k, v]) => ({ k, v: encode(v) })), id };
      }
      isJson = false;
      if (ids.has(value)) return { ref: ids.get(value) };
      if (value === undefined || typeof value === "number") return { v: Object.is(value, -0) ? "-0" : String(value) };
      if (typeof value === "bigint") return { bi: String(value) };
      if (value instanceof Date) return { d: value.toJSON() };
      if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
      if (value instanceof ArrayBuffer) return { ab: { b: base64(new Uint8Array(value)) } };
      if (ArrayBuffer.isView(value) && kind !== "DataView") {
        const short = kind
          .replace("Big", "b")
          .replace("Uint", "ui")
          .replace("Int", "i")
          .replace("Float", "f")
          .replace("Clamped", "c")
          .replace("Array", "");
        return { ta: { b: base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: short } };
      }
      unsaved.add(kind);
      return { v: "undefined" };
    };
    const encoded = encode(whole);
    return isJson && whole !== null ? { [part]: whole } : { [`${part}Encoded`]: encoded };
  };
  const readStore = async (store: IDBObjectStore): Promise<Store> => {
    const indexes = [...store.indexNames]
      .map((name) => store.index(name))
      .map(({ name, keyPath, multiEntry, unique }) => ({ name, ...keyed(keyPath), multiEntry, unique }));
    const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    const records = keys.map((key, at) => ({
      ...(store.keyPath === null && record("key", key)),
      ...record("value", values[at]),
    }));
    return { name: store.name, records, indexes, autoIncrement: store.autoIncrement, ...keyed(store.keyPath) };
  };
  const databases: Database[] = [];
  for (const { name = "" } of withRecords ? listed : []) {
    const database = await result(indexedDB.open(name));
    const stores = await Promise.all(
      [...database.objectStoreNames].map((store) => readStore(database.transaction(store).objectStore(store))),
    );
    databases.push({ name, version: database.version, stores });
    database.close();
  }
  return { databases, hasAny: listed.length > 0, unsaved: [...unsaved] };
}

export async function writeDatabases(databases: Database[]): Promise<void> {
  const bytes = (base64: string) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer;
  const arrays: Record<string, new (buffer: ArrayBuffer) => unknown> = {
    i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array,
    ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
  }; // prettier-ignore
  const decode = (encoded: Encoded, known = new Map<number | undefined, object>()): unknown => {
    if (typeof encoded !== "object") return encoded;
    if (Array.isArray(encoded)) return decodeList(encoded, known);
    const { v, d, bi, r, ta, ab, a, o, id, ref } = encoded;
    if (v !== undefined) return v === "null" ? null : v === "undefined" ? undefined : Number(v);
    if (d !== undefined) return new Date(d);
    if (bi !== undefined) return BigInt(bi);
    if (r) return new RegExp(r.p, r.f);
    if (ab) return bytes(ab.b);
    if (ta) return new (arrays[ta.k] ?? Uint8Array)(bytes(ta.b));
    if (ref !== undefined) return known.get(ref);
    if (!a && !o) throw new Error(`IndexedDB holds a value of an unknown kind: ${Object.keys(encoded).join()}`);
    const holder = a ? [] : {};
    known.set(id, holder);
    for (const { k, v: member } of o ?? a?.map((one, at) => ({ k: String(at), v: one })) ?? [])
      Object.defineProperty(holder, k, {
        value: decode(member, known),
        enumerable: true,
        writable: true,
        configurable: true,
      });
    return holder;
  };
  const decodeList = ([kind, ...members]: Encoded[], known: Map<number | undefined, object>): object => {
    const holder = kind === "a" ? [] : kind === "m" ? new Map() : kind === "s" ? new Set() : {};
    known.set(known.size + 1, holder);
    const values = members.map((member) => decode(member, known));
    for (const [at, value] of values.entries()) {
      if (Array.isArray(holder)) holder.push(value);
      else if (holder instanceof Set) holder.add(value);
      else if (at % 2 === 1 && holder instanceof Map) holder.set(values[at - 1], value);
      else if (at % 2 === 1)
        Object.defineProperty(holder, String(values[at - 1]), { value, enumerable: true, writable: true });
    }
    return holder;
  };
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    await new Promise((resolve, reject) => {
      const fill = ({ name: storeName, keyPath, keyPathArray, autoIncrement, indexes, records }: Store) => {
        const store = opening.result.createObjectStore(storeName, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
        for (const { key, keyEncoded, value, valueEncoded } of records)
          store.add(
            valueEncoded === undefined ? value : decode(valueEncoded),
            (keyEncoded === undefined ? key : decode(keyEncoded)) as IDBValidKey,
          );
      };
      opening.addEventListener("upgradeneeded", () => {
        try {
          stores.forEach(fill);
        } catch (error) {
          reject(error);
        }
      });
      Object.assign(opening, { onsuccess: resolve, onerror: () => reject(opening.error) });
    });
    opening.result.close();
  }
}
