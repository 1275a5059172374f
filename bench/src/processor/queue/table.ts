/** The recorded times that the simulated devices sleep for. */
export const table = "convolution-a100";
export const tablePath: string = `search-spaces/tables/${table}.csv.gz`;
