import { ReflectionKind } from "typedoc";

/** Says which public functions lack an example, or a description of a parameter. */
export function* undocumented(project) {
  for (const declaration of project.getReflectionsByKind(ReflectionKind.Function)) {
    const { signatures = [] } = declaration;
    const name = declaration.getFullName();
    if (![declaration, ...signatures].some(({ comment }) => comment?.getTag("@example"))) {
      yield `${name} has no @example`;
    }
    for (const parameter of signatures.flatMap(({ parameters = [] }) => parameters)) {
      if (!parameter.comment?.summary.length) yield `${name} has no @param for ${parameter.name}`;
    }
  }
}
