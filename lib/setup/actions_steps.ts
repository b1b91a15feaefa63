// The parts that GitHub's workflow and Gitea's share. Gitea has only version 3 of the artifact actions.

import { yamlDocument } from "../text/yaml.ts";
import { indented, type Site } from "./recipe.ts";

type Version = 3 | 4;

function upload(version: Version, name: string, path: string): string {
  return `uses: actions/upload-artifact@v${version}
        with:
          name: ${name}
          path: \${{ runner.temp }}/${path}
          if-no-files-found: ignore${version === 4 ? "\n          overwrite: true" : ""}`;
}

function download(version: Version, name: string, path: string): string {
  return `uses: actions/download-artifact@v${version}
        with:
          name: ${name}
          path: \${{ runner.temp }}/${path}`;
}

const PREPARE = `bin=$RUNNER_TEMP/bin\nmkdir -p "$bin"`;

/** For a workflow's `env`. Owners set the variable to start again after they have revoked a key. */
export const ROOT_VARIABLE = "  COUNTERSIGN_ROOT: ${{ vars.COUNTERSIGN_ROOT }}";

export const runnerOf = ({ ownSettings }: Site, job: string): string =>
  indented(yamlDocument({ "runs-on": "ubuntu-latest", ...ownSettings[job] }), 4).trimEnd();

/** The start of `jobs:`, up to the keys of the job `review`. `condition` is for the first job. */
export function firstJobs(site: Site, version: Version, condition = ""): string {
  const { install, isBuilt } = site;
  const review = "  # Runs the agent. It has no signing key, and cannot write.\n  review:\n";
  const when = condition && `    if: ${condition}\n`;
  if (!isBuilt) return review + when;
  return `  # Has no secret.
  build:
${when}${runnerOf(site, "build")}
    outputs:
      sha256: \${{ steps.build.outputs.sha256 }}
    steps:
      - name: Build countersign
        id: build
        run: |
${indented(`${PREPARE}\n${install}`, 10)}
          echo "sha256=$(sha256sum <"$bin/countersign" | cut -c1-64)" >>"$GITHUB_OUTPUT"
      - ${upload(version, "countersign", "bin/countersign")}

${review}    needs: build
`;
}

export const signJob = ({ isBuilt }: Site): string =>
  `  # Runs no agent.
  sign:
    needs: ${isBuilt ? "[build, review]" : "review"}
    if: always() && needs.review.result != 'skipped'
`;

export function installSteps({ install, isBuilt }: Site, version: Version): string {
  const start = isBuilt
    ? `      - ${download(version, "countersign", "bin")}
      - name: Install countersign
        env:
          SHA256: \${{ needs.build.outputs.sha256 }}`
    : "      - name: Install countersign";
  // The job that runs the agent could replace the artifact, and not the sum.
  const checked = `echo "$SHA256  $bin/countersign" | sha256sum --check --quiet\nchmod +x "$bin/countersign"`;
  return `${start}
        run: |
${indented(`${PREPARE}\n${isBuilt ? checked : install}`, 10)}
          echo "$bin" >>"$GITHUB_PATH"
`;
}

export function reviewerSteps({ installReviewer, ownSteps }: Site): string {
  const agents = installReviewer &&
    `      - name: Install the reviewer\n        run: |\n${indented(installReviewer, 10)}\n`;
  return agents + (ownSteps.length > 0 ? indented(yamlDocument(ownSteps), 6) : "");
}

export const secretLines = (names: readonly string[]): string =>
  names.map((name) => `          ${name}: \${{ secrets.${name} }}\n`).join("");

export function reviewerVariables({ modelKeys, ownVariables }: Site): string {
  const own = Object.entries(ownVariables).map(([name, value]) => indented(yamlDocument({ [name]: value }), 10));
  return secretLines(modelKeys) + own.join("");
}

export const uploadStep = (version: Version): string =>
  `      - if: always()\n        ${upload(version, "countersign-entries", "entries")}`;

export const downloadStep = (version: Version): string =>
  `      # There is nothing to download after a review that could not start.
      - continue-on-error: true
        ${download(version, "countersign-entries", "review")}`;
