// The steps that GitHub's workflow and Gitea's share.

import { indented, type Site } from "./recipe.ts";

export function installStep({ install }: Site): string {
  return `      - name: Install countersign
        run: |
          bin=$RUNNER_TEMP/bin
${indented(install, 10)}
          echo "$bin" >>"$GITHUB_PATH"`;
}

export function reviewerStep({ installReviewer }: Site): string {
  return `      - name: Install the reviewer
        run: |
${indented(installReviewer, 10)}`;
}

export const secretLines = (names: readonly string[]): string =>
  names.map((name) => `          ${name}: \${{ secrets.${name} }}\n`).join("");

/** Gitea has only version 3 of these actions. */
export function uploadStep(version: 3 | 4): string {
  return `      - if: always()
        uses: actions/upload-artifact@v${version}
        with:
          name: countersign-entries
          path: \${{ runner.temp }}/entries
          if-no-files-found: ignore${version === 4 ? "\n          overwrite: true" : ""}`;
}

export function downloadStep(version: 3 | 4): string {
  return `      # There is nothing to download after a review that could not start.
      - continue-on-error: true
        uses: actions/download-artifact@v${version}
        with:
          name: countersign-entries
          path: \${{ runner.temp }}/review`;
}
