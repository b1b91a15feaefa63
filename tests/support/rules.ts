// A small specification whose code and tests are plain files, so that no grammar has to load.

export const ruleFiles = (...names) =>
  Object.fromEntries(names.flatMap((name) => [
    [`spec/${name}.md`, `{anchor}\`${name}\` The ${name} holds.\n`],
    [`src/${name}.sql`, `-- {anchor}\`${name}\`\nselect 1;\n`],
    [`tests/${name}.sql`, `-- {test}\`${name}\`\nselect 1 = 1;\n`],
  ]));
