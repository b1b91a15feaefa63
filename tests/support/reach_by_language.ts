// For some languages: a marked item that calls `near`, in its own file, and `far`, in one that it imports.
// `NEAR` and `FAR` are in those two, and `UNUSED` in their siblings. `formatted` is an edit to layout and comments.

export const CALLS = {
  kotlin: {
    "src/main/kotlin/app/Queue.kt": `package app

import app.limits.far

// SITE
fun push(a: Int) { log(near(a), (far())); }

fun near(a: Int) = NEAR
fun other() = UNUSED
`,
    "src/main/kotlin/app/limits/Sizes.kt": "package app.limits\n\nfun far() = FAR\nfun other() = UNUSED\n",
    formatted: ["{ log(near(a), (far())); }", "{\n  // Words.\n  log(\n    near(a),\n    far(),\n  )\n}"],
  },
  swift: {
    "Sources/App/Queue.swift": `import Limits

// SITE
func push(a: Int) -> Size { log(near(a), (far())); }

func near(_ a: Int) -> Int { NEAR }
func other() -> Size { UNUSED }
`,
    "Sources/Limits/Inner/Sizes.swift": "func far() -> Int { FAR }\nfunc other() -> Int { UNUSED }\n",
    "Package.swift": "",
    formatted: ["{ log(near(a), (far())); }", "{\n  // Words.\n  log(\n    near(a),\n    far()\n  )\n}"],
  },
  scala: {
    "src/main/scala/app/Queue.scala": `package app

import app.limits.{Sizes => S}

object Queue {
  // SITE
  def push(a: Int) = { log(near(a), (S.far())); }

  def near(a: Int) = NEAR
  def other() = UNUSED
}
`,
    "src/main/scala/app/limits/all.scala":
      "package app.limits\nobject Sizes {\n  def far() = FAR\n  def other() = UNUSED\n}\n",
    formatted: [
      "{ log(near(a), (S.far())); }",
      "{\n    // Words.\n    log(\n      near(a),\n      S.far(),\n    )\n  }",
    ],
  },
  dart: {
    "lib/queue.dart": `import 'package:app/limits.dart';

// SITE
void push(int a) { log("a", near(a), far()); }

int near(int a) => NEAR;
int other() => UNUSED;
`,
    "lib/src/sizes.dart": "int far() => FAR;\nint other() => UNUSED;\n",
    "lib/limits.dart": "export 'src/sizes.dart';\n",
    "pubspec.yaml": "name: app\n",
    formatted: ['{ log("a", near(a), far()); }', "{\n  // Words.\n  log(\n    'a',\n    near(a),\n    far(),\n  );\n}"],
  },
  elixir: {
    "lib/app/queue.ex": `defmodule App.Queue do
  # SITE
  def push(a) do log near(a), App.SizeLimits.far(10000) end

  defp near(a), do: NEAR
  def other, do: UNUSED
end
`,
    "lib/app/size_limits.ex": "defmodule App.SizeLimits do\n  def far(a), do: FAR\n  def other, do: UNUSED\nend\n",
    formatted: [
      "def push(a) do log near(a), App.SizeLimits.far(10000) end",
      '@doc "Words."\n  def push(a) do\n    log(near(a), App.SizeLimits.far(10_000))\n  end',
    ],
  },
  lua: {
    "lua/app/queue.lua": `local limits = require("app.limits")

local function near(a) return NEAR end
local function other() return UNUSED end

-- SITE
local function push(a) log 'a'; return near(a), limits.far() end
`,
    "lua/app/limits/init.lua":
      "local M = {}\nfunction M.far() return FAR end\nfunction M.other() return UNUSED end\nreturn M\n",
    formatted: [
      " log 'a'; return near(a), limits.far() end",
      '\n  -- Words.\n  log("a")\n  return near(a), limits.far()\nend',
    ],
  },
  zig: {
    "src/queue.zig": `const Sizes = @import("limits.zig").Sizes;

// SITE
fn push(a: u8) void { log(near(a), Sizes.far()); }

fn near(a: u8) u8 { return NEAR; }
fn other() u8 { return UNUSED; }
`,
    "src/limits.zig":
      "pub const Sizes = struct {\n  pub fn far() u8 { return FAR; }\n  fn other() u8 { return UNUSED; }\n};\n",
    formatted: [
      "{ log(near(a), Sizes.far()); }",
      "{\n    // Words.\n    log(\n        near(a),\n        Sizes.far(),\n    );\n}",
    ],
  },
};
