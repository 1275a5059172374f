import { join } from "node:path";
import ts from "typescript";
import { entryPointsOf, root, workspace } from "../../scripts/workspace.mjs";

/** Users write values of these types, so a new required member would break their programs. */
const writtenByUsers =
  /^(\w*(Options|Definition|Call)|Family|Variant|Operand|Check|Pattern|Launch|KernelCode|Device|DeviceInfo|Recording|Runner|Strategy|TrialStore|Trial)$/;

/**
 * The public declarations of each entry point, as one fact a line. A compatible change, such as a
 * new export, optional member, optional parameter or member of a union, only adds lines.
 */
export function publicDeclarations(): Record<string, string[]> {
  const entries = workspace.filter(({ folder }) => folder.startsWith("packages/"));
  const points = entries.flatMap(entryPointsOf);
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const program = ts.createProgram(
    points.map(({ source }) => source),
    options,
  );
  const checker = program.getTypeChecker();
  const format =
    ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  const print = (type: ts.Type) => checker.typeToString(type, undefined, format);
  const isOptional = (member: ts.Symbol) => Boolean(member.flags & ts.SymbolFlags.Optional);
  const isOurs = (member: ts.Symbol) =>
    !member.name.startsWith("#") &&
    member.declarations?.some((node) => !node.getSourceFile().fileName.includes("node_modules"));

  function signatureFacts(path: string, signature: ts.Signature) {
    const declared = signature.getDeclaration()?.parameters ?? [];
    const required = declared.filter((node) => !checker.isOptionalParameter(node)).length;
    return [
      ...declared.map((node, at) => {
        const type = checker.getNonNullableType(checker.getTypeAtLocation(node));
        return `${path}(${at}): ${print(type)}`;
      }),
      ...Array.from({ length: declared.length - required + 1 }, (_, more) => {
        return `${path} takes ${required + more}`;
      }),
      `${path} returns ${print(signature.getReturnType())}`,
    ];
  }

  function valueFacts(path: string, type: ts.Type): string[] {
    const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    if (signatures.length > 0) return signatures.flatMap((each) => signatureFacts(path, each));
    const isSpeltOut = type.isUnion() && !type.aliasSymbol && print(type) !== "boolean";
    return (isSpeltOut ? type.types : [type]).map((each) => `${path}: ${print(each)}`);
  }

  function typeFacts(name: string, type: ts.Type): string[] {
    const members = type.getProperties().filter(isOurs);
    if (type.isUnion()) return type.types.map((each) => `${name} = ${print(each)}`);
    const required = members.filter((member) => !isOptional(member)).map((member) => member.name);
    return [
      `${name} is a type`,
      ...(writtenByUsers.test(name) ? [`${name} requires only ${required.sort().join(", ")}`] : []),
      ...type.getCallSignatures().flatMap((each) => signatureFacts(name, each)),
      ...members.flatMap((member) =>
        valueFacts(
          `${name}.${member.name}${isOptional(member) ? "?" : ""}`,
          checker.getNonNullableType(checker.getTypeOfSymbol(member)),
        ),
      ),
    ];
  }

  function exportFacts(exported: ts.Symbol): string[] {
    const { name, flags } = exported;
    const symbol = flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const is = (kind: ts.SymbolFlags) => symbol.flags & kind;
    return [
      ...(is(ts.SymbolFlags.Value) ? valueFacts(name, checker.getTypeOfSymbol(symbol)) : []),
      ...(is(ts.SymbolFlags.Type) ? typeFacts(name, checker.getDeclaredTypeOfSymbol(symbol)) : []),
    ];
  }

  return Object.fromEntries(
    points.map(({ specifier, source }) => {
      const module = checker.getSymbolAtLocation(program.getSourceFile(source) as ts.Node);
      const facts = checker.getExportsOfModule(module as ts.Symbol).flatMap(exportFacts);
      return [specifier, [...new Set(facts)].sort()];
    }),
  );
}
