// The settings of a forge on which the proof rests. `doctor` reads them, and `init --apply` mends them.

import type { Account } from "../forge.ts";

export interface SettingState {
  readonly state: "fine" | "wrong" | "unknown";
  readonly detail: string;
  /** What would make it fine. */
  readonly mend?: string;
  /** Does that, where it can be done without weakening or removing anything. */
  apply?(): Promise<void>;
}

export interface Safeguard {
  readonly id: string;
  check(): Promise<SettingState>;
}

export const fine = (detail: string): SettingState => ({ state: "fine", detail });

export const wrong = (detail: string, mend: string, apply?: () => Promise<void>): SettingState => ({
  state: "wrong",
  detail,
  mend,
  apply,
});

export const unknown = (detail: string): SettingState => ({ state: "unknown", detail });

export interface GuardedBranch {
  readonly name: string;
  /** The status that a request for it must have. */
  readonly context: string;
}

export interface WantedSettings {
  readonly defaultBranch: string;
  /** The default branch, and the other kept ones that exist. */
  readonly branches: readonly GuardedBranch[];
  readonly ledgerBranch: string;
  /** The ids of the accounts in `ledger.owners`. */
  readonly owners: readonly number[];
  /** The secret that the reviewer needs, with its value if the caller has that. Null where none is known. */
  readonly modelKey: { readonly name: string; readonly value: string | undefined } | null;
  /** The file with the two jobs. */
  jobs(): Promise<string | null>;
  /** A variable of the caller's. */
  given(name: string): string | undefined;
}

export interface StoredKey {
  readonly secret: string;
  readonly isStored: boolean;
  /** A secret cannot be read back, so its public half is kept in a variable. Null for one that was stored by hand. */
  readonly publicKey: string | null;
}

export const publicVariableOf = (secret: string): string => secret.replace("SIGNING", "PUBLIC");

export interface KeyStore {
  /** Such as "the environment countersign-sign". */
  readonly name: string;
  /** Null where it is not there. */
  keys(): Promise<StoredKey[] | null>;
  store(secret: string, privateKey: string, publicKey: string): Promise<void>;
}

export interface ForgeSettings {
  isAdministrator(): Promise<boolean>;
  /** The token's account, with its SSH keys. */
  caller(): Promise<Account & { readonly sshKeys: readonly string[] }>;
  /** Null where no account has this number. */
  loginOf(id: number): Promise<string | null>;
  /** Why no key can be kept from authors here. Null if one can. */
  whyUnsafe(): Promise<string | null>;
  /** Null where no key can be stored or seen. */
  readonly keyStore: KeyStore | null;
  /** No key is stored until these are fine. */
  keyGuards(wanted: WantedSettings): Safeguard[];
  /** The jobs, and their other secrets. */
  jobGuards(wanted: WantedSettings): Safeguard[];
  /** Against force pushes and deletion. */
  history(branch: string): Promise<SettingState>;
  requiredCheck(branch: GuardedBranch): Promise<SettingState>;
}

/** `store` takes the secret's name and value. */
export function modelKeyState(
  { modelKey }: WantedSettings,
  where: string,
  stored: readonly string[],
  store: (name: string, value: string) => Promise<void>,
): SettingState {
  if (!modelKey) return fine("the reviewer is no agent, so its secrets are your own matter");
  const { name, value } = modelKey;
  if (stored.includes(name)) return fine(`${name} is in ${where}`);
  if (value) return wrong(`${name} is not in ${where}`, `store your ${name} in ${where}`, () => store(name, value));
  return wrong(`${name} is not in ${where}`, `set ${name} here, and run \`countersign init --ledger --apply\``);
}
