// Reads and parses every validation, and judges nothing.

for (const { name } of Deno.readDirSync("validations")) {
  for (const file of ["summary", "input", "output"]) {
    JSON.parse(Deno.readTextFileSync(`validations/${name}/${file}.json`));
  }
}
