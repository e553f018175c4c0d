// @ts-check
// The files of a package that differ by platform.

export const NATIVE_FILES = [
  "ego-native.node",
  "dist/ego-native",
  "dist/ego-native-keeper",
  "dist/ego-native-keeper.exe",
];

/** `dist/ego-native` on Windows. npm's shims read its first line, and start Node themselves. */
export const WINDOWS_COMMAND = '#!/usr/bin/env node\nimport "./cli.js";\n';
