import { type Diagnostic, DiagnosticSeverity, type Disposable, languages, type Uri } from "vscode";

const SOURCE = "scope-ls";

// What pyright, ty, pyrefly, mypy, ruff, flake8 and pylint call these faults.
const UNDEFINED_NAME =
  /^(reportUndefinedVariable|unresolved-reference|unknown-name|name-defined|undefined-(name|variable)|F821|E0602)\b/;
const SYNTAX_ERROR = /^(invalid-syntax|parse-error|syntax|E999|E0001)\b/;
const NOT_IN_MODULE = new Set([
  ...["reportAttributeAccessIssue", "reportMissingImports", "reportUnsupportedDunderAll"],
  ...["import-not-found", "missing-attribute", "missing-module-member", "unresolved-import"],
  ...["possibly-missing-attribute", "possibly-missing-submodule", "unresolved-attribute"],
  ...["bad-dunder-all", "implicit-import", "missing-module-attribute", "attr-defined"],
  ...["undefined-export", "no-member", "no-name-in-module", "undefined-all-variable"],
  ...["F822", "E0603", "E0611", "E1101"],
]);

function codeOf({ code }: Diagnostic): string {
  return String((typeof code === "object" ? code?.value : code) ?? "");
}

/** Some tools mark a whole import statement, so only their words say which name they mean. */
function namesTheSame({ message }: Diagnostic, theirs: Diagnostic): boolean {
  const name = (/has no '(.*?)'/.exec(message) ?? /([^'.]+)' is /.exec(message))?.[1];
  return theirs.message.split(/[.'"`]/).some((part) => part === name);
}

function repeats(ours: Diagnostic, theirs: Diagnostic): boolean {
  const code = codeOf(theirs);
  switch (codeOf(ours)) {
    case "undefined-name":
      return UNDEFINED_NAME.test(code) && theirs.range.contains(ours.range.start);
    case "syntax-error": {
      // Parsers agree on the line more often than on the column. Pyright gives these no code.
      const uncoded = !code && theirs.severity === DiagnosticSeverity.Error;
      const sameLine = theirs.range.start.line === ours.range.start.line;
      return sameLine && (uncoded || SYNTAX_ERROR.test(code));
    }
    case "missing-module-name":
    case "shadowed-module":
    case "submodule-not-imported":
    case "undefined-export":
      return (
        // Pylint's extension gives both of its codes, as in "E0611:no-name-in-module".
        code.split(":").some((each) => NOT_IN_MODULE.has(each)) &&
        theirs.range.intersection(ours.range) !== undefined &&
        namesTheSame(ours, theirs)
      );
    default:
      return false;
  }
}

/** Shows the server's findings, less those that another tool already shows. */
export class Diagnostics implements Disposable {
  private readonly found = new Map<string, Diagnostic[]>();
  private readonly shown = languages.createDiagnosticCollection(SOURCE);
  private readonly listener = languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) this.reconsider(uri);
  });

  set(uri: Uri, diagnostics: Diagnostic[]): void {
    if (diagnostics.length) this.found.set(uri.toString(), diagnostics);
    else this.found.delete(uri.toString());
    this.shown.set(uri, this.unrepeated(uri));
  }

  clear(): void {
    this.found.clear();
    this.shown.clear();
  }

  dispose(): void {
    this.listener.dispose();
    this.shown.dispose();
  }

  private reconsider(uri: Uri): void {
    const before = this.shown.get(uri) ?? [];
    const now = this.unrepeated(uri);
    // Showing diagnostics brings us back here, so it must stop once nothing changes.
    if (now.length !== before.length || now.some((each, index) => each !== before[index])) {
      this.shown.set(uri, now);
    }
  }

  private unrepeated(uri: Uri): Diagnostic[] {
    const others = languages.getDiagnostics(uri).filter(({ source }) => source !== SOURCE);
    const found = this.found.get(uri.toString()) ?? [];
    return found.filter((ours) => !others.some((theirs) => repeats(ours, theirs)));
  }
}
