import type { Dialect, Lines } from "./dialect.js";
import { chain, indent } from "./text.js";

export function block(head: string, body: Lines): Lines {
  return [`${head} {`, ...indent(body), "}"];
}

/** What C and TypeScript spell alike. */
export const braces = {
  conditional: (test, whenTrue, whenFalse) => `${test} ? ${whenTrue} : ${whenFalse}`,
  comment: (text) => [`// ${text}`],
  give: (value, remark) => [`return ${value};${remark ? ` // ${remark}` : ""}`],
  assign: (name, value) => [`${name} = ${value};`],
  when(tests: string | readonly string[], body: Lines): Lines {
    const lines = chain(tests, "&&");
    if (lines.length > 1) return ["if (", ...indent(lines), ...block(")", body)];
    return body.length === 1 ? [`if (${lines[0]}) ${body[0]}`] : block(`if (${lines[0]})`, body);
  },
  choose: (subject, cases) =>
    block(
      `switch (${subject})`,
      cases.flatMap(({ values, body }) => [
        ...values.map((value) => `case ${value}:`),
        ...indent(body),
      ]),
    ),
} satisfies Partial<Dialect>;
