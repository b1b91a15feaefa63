// The one error that means exit 2.

/** The command could not do its job. The message is a sentence that names the cause and the remedy. */
export class Refusal extends Error {
  override readonly name = "Refusal";
}

/** What the system said went wrong, without the runtime's additions, which differ between versions. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.split(" (os error")[0] ?? message;
}

/** The refusal of a repository that does not use this program. */
export class NothingToCheck extends Refusal {}
