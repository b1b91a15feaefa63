// The grammars that come inside another project's package, which has only its own licence file. Each is under the MIT
// licence, with these notices, as its own package states them.

const [BRUNSFELD_2014, BRUNSFELD_2017] = ["2014 Max Brunsfeld", "2017 Max Brunsfeld"];

export const GRAMMAR_COPYRIGHTS: Record<string, readonly string[]> = {
  bash: [BRUNSFELD_2017],
  "c-sharp": ["2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors."],
  cpp: [BRUNSFELD_2014],
  dart: ["2020-2022 UserNobody14 and others"],
  go: [BRUNSFELD_2014],
  java: ["2017 Ayman Nadeem"],
  javascript: [BRUNSFELD_2014],
  php: ["2017 Josh Vera, GitHub", "2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White"],
  python: ["2016 Max Brunsfeld"],
  ruby: ["2016 Rob Rix"],
  rust: ["2017 Maxim Sokolov"],
  swift: ["2021 alex-pinkus"],
  tsx: [BRUNSFELD_2017],
  typescript: [BRUNSFELD_2017],
};
