// The yardstick for the time of an import.
export const nothing = null;
