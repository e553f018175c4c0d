import { finish, subject } from "../measure.mjs";

const began = performance.now();
await import(subject === "native" ? "ego-native" : "./empty.mjs");
finish({ ms: performance.now() - began });
