// The build bundles `library.ts`, and puts its text here.
declare const INJECTED_LIBRARY: string;

/** A function that returns the library. Calling it again changes nothing. */
export const LIBRARY: string = INJECTED_LIBRARY;
