// Runs a workflow with `act`, on this machine. The actions that it uses are stand-ins, and nothing is downloaded.

import { Project } from "./project.ts";

const action = (run, inputs = ["name", "path", "if-no-files-found", "overwrite"]) =>
  JSON.stringify({
    name: "A stand-in",
    description: "A stand-in",
    inputs: Object.fromEntries(inputs.map((name) => [name, { description: name }])),
    runs: { using: "composite", steps: [{ shell: "bash", run }] },
  });

/** `checkout` is the shell line that stands in for actions/checkout. */
export async function runWithAct({ workflow, event, payload = {}, checkout = ":", env, secrets }) {
  const artifact = new Project().path("${{ inputs.name }}");
  const folder = Project.repo({
    ".github/workflows/it.yml": workflow,
    "event.json": JSON.stringify(payload),
    "checkout/action.yml": action(checkout, ["fetch-depth", "persist-credentials"]),
    "upload-artifact/action.yml": action(`mkdir -p ${artifact} && cp "\${{ inputs.path }}" ${artifact}`),
    "download-artifact/action.yml": action(`mkdir -p "\${{ inputs.path }}" && cp ${artifact}/* "\${{ inputs.path }}"`),
  });
  const actions = [
    "checkout@v7",
    ...["v3", "v4"].flatMap((version) => [`upload-artifact@${version}`, `download-artifact@${version}`]),
  ];
  folder.env = { HOME: new Project().dir, ACT_DISABLE_VERSION_CHECK: "1", ...secrets };
  const { code, stdout, stderr } = await folder.command("act", [
    ...[event, "-e", "event.json", "-P", "ubuntu-latest=-self-hosted", "--no-skip-checkout", "--action-offline-mode"],
    ...["--container-daemon-socket", "-", "--no-cache-server"],
    ...actions.flatMap((name) => ["--local-repository", `actions/${name}=${folder.path(name.split("@")[0])}`]),
    ...Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
    ...Object.keys(secrets).flatMap((name) => ["--secret", name]),
  ]).output();
  return { code, log: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}
