// The build bundles `library.ts`, and puts its text here.
declare const INJECTED_LIBRARY: string;

/** A script whose value is the library. Running it again changes nothing. */
export const LIBRARY: string = INJECTED_LIBRARY;
