// A bundle of its own, since only `ego-native install` needs these libraries.
export { download, downloadText } from "./cli/install/download.js";
export { unzip } from "./cli/install/unzip.js";
