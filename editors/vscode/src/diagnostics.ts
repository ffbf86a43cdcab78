import { type Diagnostic, DiagnosticSeverity, type Disposable, languages, type Uri } from "vscode";

const SOURCE = "scope-ls";

// What pyright, ty, pyrefly, mypy, ruff, flake8 and pylint call these two faults.
const UNDEFINED_NAME =
  /^(reportUndefinedVariable|unresolved-reference|unknown-name|name-defined|undefined-(name|variable)|F821|E0602)\b/;
const SYNTAX_ERROR = /^(invalid-syntax|parse-error|syntax|E999|E0001)\b/;

function codeOf({ code }: Diagnostic): string {
  return String((typeof code === "object" ? code?.value : code) ?? "");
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
