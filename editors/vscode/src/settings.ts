import { workspace } from "vscode";
import manifest from "../package.json";

export const SECTION = "scope-ls";

/** Settings that the extension acts on itself, or must vet before the server sees them. */
const OURS = ["colours", "navigation", "path", "python"];

export function setting<T>(name: string): T | undefined {
  return workspace.getConfiguration(SECTION).get<T>(name);
}

/** Only what the user has set, since a default sent from here would override pyproject.toml. */
export function serverSettings(python: string | undefined): Record<string, unknown> {
  const configuration = workspace.getConfiguration(SECTION);
  const chosen = Object.keys(manifest.contributes.configuration.properties)
    .map((key) => key.slice(SECTION.length + 1))
    .filter((name) => {
      const values = configuration.inspect(name);
      const value = values?.workspaceValue ?? values?.globalValue ?? "";
      return value !== "" && !OURS.includes(name);
    });
  return { ...Object.fromEntries(chosen.map((name) => [name, configuration.get(name)])), python };
}
