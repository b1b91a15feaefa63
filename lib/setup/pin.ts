// Which countersign the jobs run. The workflow names it exactly, since it runs beside the signing key.

import { provenance } from "../runtime/embedded.ts";
import { RELEASE_TARGET } from "../runtime/provenance.ts";
import { VERSION } from "../runtime/version.ts";
import { sha256 } from "../text/digest.ts";
import { quotedWord } from "../text/words.ts";

export interface Pin {
  /** Shell commands that put countersign into the folder `$bin`. */
  readonly install: string;
  /** They build it, which is worth doing once for both jobs. */
  readonly isBuilt: boolean;
  /** What whoever sets this up must know. */
  readonly warnings: readonly string[];
}

function releasePin(url: string, sum: string): Pin {
  const install = `# countersign ${VERSION}
curl -fsSL ${quotedWord(`${url}/countersign-${RELEASE_TARGET}.tar.gz`)} |
  tar -xzO countersign >"$bin/countersign"
echo "${sum}  $bin/countersign" | sha256sum --check --quiet
chmod +x "$bin/countersign"`;
  return { install, isBuilt: false, warnings: [] };
}

function sourcePin(url: string, commit: string, isEdited: boolean): Pin {
  const install = `# countersign ${VERSION}. It is built unless the runner has this very commit, and is never cached.
commit=${commit}
if countersign --version 2>/dev/null | grep -q "$commit"; then
  cp "$(command -v countersign)" "$bin"
else
  source=$(mktemp -d)
  git -C "$source" init --quiet
  git -C "$source" fetch --quiet --depth=1 ${quotedWord(url)} "$commit"
  git -C "$source" checkout --quiet "$commit"
  (cd "$source" && scripts/deno task build)
  cp "$source/dist/countersign" "$bin"
fi`;
  const warnings = [
    ...url.startsWith("https://") ? [] : [
      `the jobs build countersign from ${url}; if CI cannot reach that, run \`countersign init --ledger --upgrade --source-url URL\``,
    ],
    ...isEdited ? [`this countersign has edits that are not in ${commit}, the commit that the jobs build`] : [],
  ];
  return { install, isBuilt: true, warnings };
}

/** `sourceUrl` stands in for the place that this program says it came from. */
export function pinOf(sourceUrl: string | undefined): Pin {
  const from = provenance();
  if (from?.kind === "release") {
    // The binary that CI runs cannot hold its own sum. The others of its release do.
    return releasePin(
      sourceUrl?.replace(/\/$/, "") ?? from.url,
      from.sha256 ?? sha256(Deno.readFileSync(Deno.execPath())),
    );
  }
  if (from) return sourcePin(sourceUrl ?? from.url, from.commit, from.isEdited);
  const warning = "this countersign does not know where it came from, so the jobs run the one that their runner has";
  return { install: `cp "$(command -v countersign)" "$bin"`, isBuilt: false, warnings: [warning] };
}
