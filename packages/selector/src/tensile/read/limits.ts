/** All are far above what AMD ships. */
export const limits = {
  /** Of one file, after decompression. */
  fileBytes: 64 * 2 ** 20,
  /** Of one file. A byte or two make a value, which takes a hundred in memory. */
  values: 12_000_000,
  folderBytes: 2 ** 30,
  folderEntries: 20_000,
  /** Of lists and maps. */
  nesting: 100,
  /** With its aliases expanded, a file may hold a value for each of its bytes, and this many more. */
  aliasedValues: 1_000_000,
  /** Tables, forests and placeholders within each other: each level repeats the work below it. */
  nestedSearches: 6,
  placeholdersLoaded: 512,
} as const;
