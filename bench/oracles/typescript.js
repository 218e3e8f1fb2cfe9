// Call truth for TypeScript or JavaScript, from the TypeScript checker.
//
//   node bench/oracles/typescript.js FOLDER NODE_MODULES [--package NAME] [--js]
//
// NODE_MODULES holds `typescript`, `@types/node` and the project's dependencies. NAME is the name by which the project
// imports itself. With --js, JavaScript files are read too, with their JSDoc types.
"use strict";

const path = require("node:path");
const { parseArgs } = require("node:util");

const MAX_ALIASES = 8;

const { values: options, positionals } = parseArgs({
  options: { package: { type: "string" }, js: { type: "boolean", default: false } },
  allowPositionals: true,
});
if (positionals.length !== 2) {
  console.error("usage: node typescript.js FOLDER NODE_MODULES [--package NAME] [--js]");
  process.exit(2);
}
const [root, modules] = positionals.map((folder) => path.resolve(folder));
const ts = require(path.join(modules, "typescript"));

const files = sourceFiles();
const program = ts.createProgram(files, compilerOptions());
const checker = program.getTypeChecker();

function sourceFiles() {
  const suffixes = [".ts", ".tsx"];
  if (options.js) suffixes.push(".js", ".jsx", ".mjs", ".cjs");
  return ts.sys.readDirectory(root, suffixes, ["**/node_modules"]);
}

function compilerOptions() {
  const paths = { "*": [`${modules}/@types/*`, `${modules}/*`] };
  if (options.package) {
    paths[options.package] = [root];
    paths[`${options.package}/*`] = [`${root}/*`];
  }
  return {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.Preserve,
    allowJs: options.js,
    checkJs: options.js,
    strict: true,
    noEmit: true,
    typeRoots: [`${modules}/@types`],
    types: ["node"],
    paths,
  };
}

function isInRepository(node) {
  return node.getSourceFile().fileName.startsWith(root + "/");
}

function placeOf(node) {
  const source = node.getSourceFile();
  const line = source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return { file: path.relative(root, source.fileName), line };
}

function nameToken(declaration) {
  if (ts.isConstructorDeclaration(declaration)) {
    return declaration.getChildren().find((child) => child.kind === ts.SyntaxKind.ConstructorKeyword) ?? declaration;
  }
  return declaration.name ?? declaration;
}

/** The last identifier of `a` or `x.a`. */
function lastName(expression) {
  const bare = ts.skipOuterExpressions(expression);
  if (ts.isPropertyAccessExpression(bare)) return bare.name;
  return ts.isIdentifier(bare) ? bare : undefined;
}

function isModuleConstant(declaration) {
  if (!ts.isVariableDeclaration(declaration) || !(declaration.parent.flags & ts.NodeFlags.Const)) return false;
  const scope = declaration.parent.parent.parent;
  return ts.isSourceFile(scope) || ts.isModuleBlock(scope);
}

function isCallable(node) {
  const tests = [
    ts.isFunctionDeclaration,
    ts.isFunctionExpression,
    ts.isArrowFunction,
    ts.isClassLike,
    ts.isMethodDeclaration,
    ts.isMethodSignature,
  ];
  return tests.some((test) => test(node));
}

/** What a declaration gives its name. In JavaScript, `exports.a = ...` and `A.prototype.b = ...` are declarations. */
function valueOf(declaration) {
  if (ts.isExportAssignment(declaration)) return declaration.expression;
  if (ts.isParameter(declaration) || ts.isBindingElement(declaration)) return undefined;
  if (!ts.isPropertyAccessExpression(declaration)) return declaration.initializer;
  const isOfInstance = declaration.expression.kind === ts.SyntaxKind.ThisKeyword;
  return isOfInstance ? undefined : declaration.parent.right;
}

/** A symbol's definitions in the repository: none if it is outside, undefined if it is unknown or a plain value. */
function definitionsOf(symbol, depth = 0) {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  if (!symbol?.declarations?.length || depth > MAX_ALIASES) return undefined;
  const own = symbol.declarations.filter(isInRepository);
  if (!own.length) return [];
  const found = own.flatMap((declaration) => definitionsAt(declaration, depth) ?? []);
  if (!found.length) return undefined;
  // `interface X` and `const X` together are one thing, like a class.
  return [...found, ...own.filter(ts.isInterfaceDeclaration)];
}

function definitionsAt(declaration, depth) {
  if (isCallable(declaration)) return [declaration];
  if (ts.isShorthandPropertyAssignment(declaration)) {
    return definitionsOf(checker.getShorthandAssignmentValueSymbol(declaration), depth + 1);
  }
  const value = valueOf(declaration);
  if (!value) return undefined;
  if (isCallable(ts.skipOuterExpressions(value))) return [declaration];

  const name = lastName(value);
  const aliased = (name && definitionsOf(checker.getSymbolAtLocation(name), depth + 1)) || [];
  const isNamedAlias = aliased.length > 0 && !ts.isVariableDeclaration(declaration);
  if (isModuleConstant(declaration) || isNamedAlias) return [declaration, ...aliased];
  return undefined;
}

/** Every overload of the constructor that `new` picks, which may be inherited. */
function constructorsOf(creation) {
  const picked = checker.getResolvedSignature(creation)?.declaration;
  if (!picked || !ts.isConstructorDeclaration(picked) || !isInRepository(picked)) return [];
  return picked.parent.members.filter(ts.isConstructorDeclaration);
}

function printCall(call) {
  const name = lastName(call.expression);
  const found = name && definitionsOf(checker.getSymbolAtLocation(name));
  if (!found) return;
  if (found.length && ts.isNewExpression(call)) found.push(...constructorsOf(call));
  const targets = found.map((declaration) => placeOf(nameToken(declaration)));
  console.log(JSON.stringify({ ...placeOf(name), name: name.text, targets }));
}

function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) printCall(node);
  ts.forEachChild(node, visit);
}

for (const file of files) visit(program.getSourceFile(file));
