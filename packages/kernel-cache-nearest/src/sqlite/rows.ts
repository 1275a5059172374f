// Trials to rows and back. Both directions run inside one transaction, since another process may
// remove a device, problem or kernel between two.
import { deviceKey } from "../device-identity.js";
import type { TrialQuery } from "../store/trial-store.js";
import type { DeviceIdentity, KernelIdentity, Trial } from "../trial.js";
import type { Connection, Parameter } from "./connection.js";
import { damaged } from "./errors.js";

type TrialRow = [
  id: string,
  problem: number,
  device: number,
  kernel: number,
  cache: Trial["cache"],
  rest: Omit<Trial, "id" | "problem" | "device" | "kernel" | "cache">,
];

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

/** A condition on `trials`, with its parameters. */
export function condition(query: TrialQuery): [string, ...string[]] {
  const { device, problem, family, cache, between } = query;
  const clauses: [string, string | undefined][] = [
    ["problem = (SELECT id FROM problems WHERE key = ?)", problem],
    ["device IN (SELECT id FROM devices WHERE identity = ?)", device && deviceKey(device)],
    ["cache = ?", cache],
    ["coalesce(json_type(json, '$.between'), 'false') = ?", between?.toString()],
    // The plus keeps the planner from probing the index once for every kernel of the family.
    ["+kernel IN (SELECT id FROM kernels WHERE family = ?)", family],
  ];
  const given = clauses.filter((clause): clause is [string, string] => clause[1] !== undefined);
  return [given.map(([sql]) => sql).join(" AND ") || "TRUE", ...given.map(([, value]) => value)];
}

/** `tail` is what follows WHERE. */
export function selectTrials(
  connection: Connection,
  tail: string,
  ...values: Parameter[]
): Trial[] {
  const lookUp = <Value>(json: string, table: string): ((id: number) => Value) =>
    remembered((id) => {
      const isId = Number.isInteger(id);
      const [value] = isId ? connection.select<Value>(json, `${table} WHERE id = ?`, id) : [];
      if (value === undefined) throw damaged(connection.path);
      return value;
    });
  const deviceOf = lookUp<DeviceIdentity>("json", "devices");
  const kernelOf = lookUp<KernelIdentity>("json", "kernels");
  const problemOf = lookUp<string>("json_quote(key)", "problems");
  const row = "json_array(id, problem, device, kernel, cache, json(json))";
  return connection
    .select<TrialRow>(row, `trials WHERE ${tail}`, ...values)
    .map(([id, problem, device, kernel, cache, rest]) => {
      if (typeof id !== "string" || !rest?.outcome) throw damaged(connection.path);
      const { at, sourceHash, checksHash, ...ending } = rest;
      // In the order of a checked trial's fields, so that every store exports the same text.
      return {
        id,
        at,
        device: deviceOf(device),
        problem: problemOf(problem),
        kernel: kernelOf(kernel),
        sourceHash,
        ...(checksHash !== undefined && { checksHash }),
        cache,
        ...ending,
      };
    });
}

/** Gives a function that inserts a trial whose id is new. */
export function trialWriter(connection: Connection): (trial: Trial) => void {
  const idOf = (table: string, column: string, ...values: string[]): number => {
    const known = connection.number(
      `SELECT id FROM ${table} WHERE ${column} = ?`,
      ...values.slice(-1),
    );
    return known ?? connection.insert(table, null, ...values);
  };
  const deviceId = remembered((json: string) =>
    idOf("devices", "json", deviceKey(JSON.parse(json)), json),
  );
  const kernelId = remembered((json: string) =>
    idOf("kernels", "json", JSON.parse(json).family, json),
  );
  const problemId = remembered((key: string) => idOf("problems", "key", key));
  return ({ id, problem, device, kernel, cache, ...rest }) => {
    connection.insert(
      "trials",
      id,
      problemId(problem),
      deviceId(JSON.stringify(device)),
      kernelId(JSON.stringify(kernel)),
      cache,
      JSON.stringify(rest),
    );
  };
}
