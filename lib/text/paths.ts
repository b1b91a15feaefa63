// Paths as records and config write them: relative to the root, with `/`.

/** The tidy form of a path that stays inside the root and out of `.git` (`""` for the root itself), else null. */
export function insidePath(path: string): string | null {
  if (/^(?:[/\\]|[A-Za-z]:[/\\])|\0/.test(path)) return null;
  if (path.split(/[/\\]/).some((part) => part === ".." || part.toLowerCase() === ".git")) return null;
  return path.split("/").filter((part) => part !== "" && part !== ".").join("/");
}

/** Whether a path is the directory itself or lies below it. */
export const isUnder = (path: string, directory: string): boolean =>
  directory === "" ||
  (path.startsWith(directory) && (path.length === directory.length || path[directory.length] === "/"));

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** In lower case, without the dot; empty when there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot + 1).toLowerCase() : "";
}
