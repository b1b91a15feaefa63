// What the two CI jobs ask of a forge.

export interface Account {
  readonly login: string;
  readonly id: number;
  /** The token's own account is one too. */
  readonly isBot: boolean;
}

/** Who wrote something, once their account is deleted. */
export const GHOST: Account = { login: "ghost", id: 0, isBot: true };

export interface ForgeRequest {
  readonly number: string;
  readonly title: string;
  readonly description: string;
  readonly author: Account;
  readonly state: "open" | "merged" | "closed";
  readonly isDraft: boolean;
  readonly head: string;
  readonly target: string;
  /**
   * Differs after anyone posts, reviews or pushes, and not after a comment is edited. Null while something could still
   * happen without changing it.
   */
  readonly stamp: string | null;
}

export interface ListedRequest extends ForgeRequest {
  /** As many of its comments as the list gives. */
  readonly comments: readonly Pick<Post, "author" | "isOwn" | "body">[];
}

/** What somebody pressed. */
export interface Vote {
  /** `nothing` where they took it back themselves. */
  readonly says: "approve" | "block" | "nothing";
  /** The head that it was given for. Null where the forge cannot show that. */
  readonly head: string | null;
  /** False where the forge says that they had no right to review. */
  readonly isOfficial: boolean;
}

/** A comment, a review, or a comment on a line. */
export interface Post {
  readonly kind: "comment" | "review" | "inline";
  readonly id: string;
  readonly link: string;
  readonly author: Account;
  /** The token's account wrote it. */
  readonly isOwn: boolean;
  readonly body: string;
  readonly at: string;
  /** `unseen` where the forge may hide an edit. */
  readonly edit: "none" | "edited" | "unseen";
  readonly isBeforeRetarget: boolean;
  readonly vote?: Vote;
}

export interface Push {
  readonly before: string | null;
  readonly head: string;
  readonly by: Account | null;
  readonly at: string;
}

/** A request with all that has happened on it. Both lists start with the oldest. */
export interface Conversation extends ForgeRequest {
  readonly posts: readonly Post[];
  readonly pushes: readonly Push[];
}

/** How a request landed. */
export interface Merge {
  readonly request: string;
  readonly title: string;
  readonly link: string;
  readonly author: Account;
  readonly head: string;
  /** A commit of the target that holds none of the request's. */
  readonly base: string | null;
  readonly by: Account | null;
  readonly at: string;
}

export interface CommitStatus {
  readonly commit: string;
  /** The request that it is for. */
  readonly request: string;
  readonly context: string;
  readonly state: "success" | "pending" | "failure";
  readonly description: string;
}

export interface InlineComment {
  readonly commit: string;
  readonly file: string;
  readonly line: number;
  readonly body: string;
}

export interface Forge {
  /** False where an owner's command must stand in a review, since a comment can be edited unseen. */
  readonly showsEdits: boolean;
  /** Where git finds a request's head. */
  refOf(request: string): string;
  defaultBranch(): Promise<string>;
  openRequests(): Promise<ListedRequest[]>;
  /** The numbers of the few closed requests on which something happened last. */
  latelyClosed(): Promise<string[]>;
  read(request: string): Promise<Conversation>;
  canWrite(account: Account): Promise<boolean>;
  /** Of the request whose landing on that branch ends with this commit. */
  mergeAt(branch: string, commit: string): Promise<Merge | null>;
  /** The latest ones, oldest first. */
  pushesTo(branch: string): Promise<Push[]>;

  hasStatus(status: CommitStatus): Promise<boolean>;
  setStatus(status: CommitStatus): Promise<void>;

  comment(request: string, body: string): Promise<void>;
  edit(request: string, comment: string, body: string): Promise<void>;
  /** False where the forge will not take a comment there. */
  commentInline(request: string, comment: InlineComment): Promise<boolean>;
  remove(request: string, post: Post): Promise<void>;
}

/** Where a forge is, and how to be let in. */
export interface ForgeAddress {
  readonly kind: "github" | "gitlab" | "gitea";
  /** Of its web pages, with no slash at the end. */
  readonly url: string;
  readonly apiUrl: string;
  /** `OWNER/NAME`. */
  readonly repository: string;
  readonly token: string;
}

export const LATELY_CLOSED = 10;

/** A status's name. Another target has another, so that a request that is retargeted inherits no green. */
export const contextFor = (target: string, defaultBranch: string): string =>
  target === defaultBranch ? "countersign" : `countersign/${target}`;

/** CI holds up to two keys, so that one can replace the other with no gap. */
export const KEY_SECRETS = ["COUNTERSIGN_SIGNING_KEY", "COUNTERSIGN_SIGNING_KEY_2"] as const;

/** On GitLab, the manual job that holds a request's pipeline until the status is in it. */
export const WAITING_JOB = "countersign-wait";

export const byAge = (a: { at: string }, b: { at: string }): number => Date.parse(a.at) - Date.parse(b.at);

/** A tie counts as before, since the forge cannot show that it came after. */
export const isBeforeAny = (at: string, times: readonly string[]): boolean =>
  times.some((time) => Date.parse(at) <= Date.parse(time));
