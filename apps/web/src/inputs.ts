/** A workload as the form holds it. Texts take what the command's options of those names do. */
export interface Inputs {
  readonly files: readonly File[];
  /** One on each line. */
  readonly problems: string;
  /** The values of each of the models' symbols. */
  readonly dims: ReadonlyMap<string, string>;
  /** One on each line. */
  readonly cases: string;
  readonly set: string;
}

export const noInputs: Inputs = { files: [], problems: "", dims: new Map(), cases: "", set: "" };

/** All of the inputs but their files' contents, for comparing. */
export function textOf({ files, problems, dims, cases, set }: Inputs): string {
  return JSON.stringify([files.map(({ name }) => name), problems, [...dims], cases, set]);
}

export function sameInputs(first: Inputs, second: Inputs): boolean {
  return (
    textOf(first) === textOf(second) && first.files.every((file, at) => file === second.files[at])
  );
}

/** What `kernelpick serve` was given. On a static host, every list is empty. */
interface Served {
  readonly files: readonly { readonly name: string; readonly url: string }[];
  readonly problems: readonly string[];
  readonly dims: readonly string[];
  readonly cases: readonly string[];
  readonly set: readonly string[];
}

export async function servedInputs(): Promise<Inputs> {
  const served: Served = await (await get("workload.json")).json();
  const files = served.files.map(
    async ({ name, url }) => new File([await (await get(url)).blob()], name),
  );
  const dims = served.dims.map((binding): [string, string] => {
    const [symbol = "", ...values] = binding.split("=");
    return [symbol.trim(), values.join("=")];
  });
  return {
    files: await Promise.all(files),
    problems: served.problems.join("\n"),
    dims: new Map(dims),
    cases: served.cases.join("\n"),
    set: served.set.join(","),
  };
}

async function get(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: the server answered ${response.status}`);
  return response;
}
