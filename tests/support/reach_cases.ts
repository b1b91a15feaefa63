// For each language: a rule's site, what it reaches and its test, with edits that keep the review and that stale it.

const PY_SITE = `import re
from . import limits
from .text import unstyle, other

# SITE
def width(text, pad=(1)):
    """How wide it is."""
    size = len(unstyle(text, 'a', "b"))
    if size > limits.MOST:
        size = Box().cap(size)
    return size

def unrelated():
    size = 3
    return other()

class Base:
    def least(self):
        return 0

class Box(Base):
    def __init__(self):
        self.most = 9
    def cap(self, n):
        return min(n, self.most, self.least())
    def unused(self):
        return 5
`;
const PY_TEXT = `import re
_ansi_re = re.compile("x")
size = 1
def unstyle(value, *rest):
    return _ansi_re.sub("", deep(value))
def deep(value):
    return deeper(value)
def deeper(value):
    return value + 1
def other():
    return 2
`;
const PY_TEST = `import pytest
from pkg.core import width

def expected():
    return 4

class TestWidth:
    # TEST_MARK
    def test_plain(self, todo):
        assert width(todo) == expected()

    def test_other(self):
        assert 6
`;

const TS_SITE = `import { clamp, unused } from "./index.js";
import * as limits from "./limits";

export class Queue {
  private jobs: string[] = [];
  // SITE
  push(job: string): boolean {
    const ok = this.jobs.every((one) => one !== 'it\\'s');
    if (this.isFull()) return false;
    return clamp({ "a": limits.MOST, b: \`\${job} x\` }) && ok;
  }
  isFull() { return this.jobs.length > 7; }
  size() { return 8; }
}
`;
const TS_TEST = `import { Queue } from "../src/queue";

describe("queue", () => {
  const make = () => new Queue();
  // TEST_MARK
  it("pushes", ({ todo }) => {
    expect(make().push(todo)).toBe(true);
  });
  it("other", () => { expect(1); });
});
`;

const GO_SITE = `package queue

import "example.test/m/limits"

// SITE
func (q *Queue) Push(job string) bool {
	if q.full() || len(job) > limits.Most {
		return false
	}
	return record(job, Low)
}
`;

const RUST_SITE = `use crate::limits::{self, Kind as Sort};

pub struct Queue { jobs: Vec<u8> }

impl Queue {
    /// Pushes.
    // SITE
    pub fn push(&self, n: u8) -> bool {
        let fits = |m| m < limits::MOST;
        assert!(self.room() > 0, "full");
        fits(n) && Sort::Low.is_fine()
    }
    fn room(&self) -> usize { 7 - self.jobs.len() }
    fn unused(&self) -> u8 { 8 }
}

#[cfg(test)]
mod tests {
    use super::*;
    fn make() -> Queue { Queue { jobs: vec![3] } }
    // TEST_MARK
    #[test]
    fn pushes() { assert!(make().push(1)); }
}
`;

export const REACH_CASES = {
  python: {
    files: {
      "src/pkg/__init__.py": "",
      "src/pkg/core.py": PY_SITE,
      "src/pkg/text.py": PY_TEXT,
      "src/pkg/limits.py": "MOST = 80\nLEAST = 2\n",
      "tests/test_core.py": PY_TEST,
      "tests/conftest.py": 'import pytest\n\n@pytest.fixture\ndef todo():\n    return "ab"\n',
    },
    keeps: [
      [`unstyle(text, 'a', "b")`, `unstyle(\n        text,\n        "a", 'b',\n    )`],
      ["return size", "return (\n        size\n    )  # done"],
      ["pad=(1)", "pad = 1"],
      ["How wide it is.", "Its width.\n\n    More prose.\n    "],
      ["at most\n100", "at\nmost 100"],
      ["return 2", "return 3"],
      ["value + 1", "value + 2"],
      ["return 5", "return 6"],
      ["size = 1", "size = 2"],
      ["LEAST = 2", "LEAST = 3"],
      ["import re\nfrom .", "import os, re\nfrom ."],
      ["assert 6", "assert 7\n\n    def test_new(self):\n        pass"],
      ["def expected", "from os import path\n@pytest.fixture\ndef spare():\n    pass\ndef expected"],
      ["# SITE", "# {anchor}`other`\n# SITE"],
      { "tests/test_core.py": null, "tests/unit/test_width.py": PY_TEST },
      { "spec.md": null, "docs/rules.md": "# Rules\n\n{anchor}`r` A queue holds at most 100 jobs.\n" },
      { "src/pkg/text.py": "from .ansi import unstyle, other\n", "src/pkg/ansi.py": PY_TEXT },
    ],
    stales: [
      ["pad=(1)", "pad=(1,)"],
      ['"b")', '"b ")'],
      ['"b")', 'b"b")'],
      ["    return size", "        return size"],
      ["return size", "return size  # type: ignore"],
      ["How wide it is.", "How wide.\n\n    >>> width('a')\n    1\n    "],
      ["100 jobs", "101 jobs"],
      ['compile("x")', 'compile("y")'],
      ["return deeper(value)", "return value"],
      ["MOST = 80", "MOST = 81"],
      ["LEAST = 2", "def raise_it():\n    global MOST\n    MOST = 1"],
      ["size = 3", "limits.MOST = 3"],
      ["self.most = 9", "self.most = 8"],
      ["min(n,", "max(n,"],
      ["def unrelated", "def len(x):\n    return 0\n\ndef unrelated"],
      ["def unrelated", "def width(x):\n    return 0\n\ndef unrelated"],
      ["from .text import unstyle, other", "from click import unstyle, other"],
      ["import re\nfrom .", "from os import *\nfrom ."],
      ["return 4", "return 3"],
      ['return "ab"', 'return "abc"'],
      ["@pytest.fixture\n", "@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()\n@pytest.fixture\n"],
      ["def test_other", "def test_plain"],
      ["    def test_other", "    def setup_method(self):\n        pass\n\n    def test_other"],
      ["class TestWidth", "class Width"],
      ["def expected", "pytest.importorskip('x')\ndef expected"],
      ["from pkg.core import width", "from unittest.mock import Mock as width"],
      { "tests/test_core.py": null, "tests/core.py": PY_TEST },
    ],
  },
  typescript: {
    files: {
      "src/queue.ts": TS_SITE,
      "src/index.ts": 'export * from "./other";\nexport { bound as clamp } from "./bound.ts";\n',
      "src/other.ts": "export const unused = 1;\n",
      "src/bound.ts": "const FLOOR = 2;\nexport function bound(x) {\n  return x.a > FLOOR;\n}\n",
      "src/limits.ts": "export const MOST = 5;\nexport const LEAST = 6;\n",
      "test/queue.test.ts": TS_TEST,
    },
    keeps: [
      [`(one) => one !== 'it\\'s');`, `one =>\n      one !== "it's",\n    )`],
      ['"a": limits', "a: limits"],
      ["${job}", "${ job }"],
      ["return false;", "return false; /* full */"],
      ["return 8", "return 9"],
      ["unused = 1", "unused = 2"],
      ["LEAST = 6", "LEAST = 7"],
      ["expect(1); });", 'expect(2); });\n  it.each([1])("new %s", () => {});\n  describe("more", () => {});'],
      ["import { Queue }", 'import { x } from "y";\nimport { Queue }'],
      { "test/queue.test.ts": null, "src/queue.spec.ts": TS_TEST.replace("../src", ".") },
    ],
    stales: [
      ["} x`", "}  x`"],
      ["return clamp", "return\n    clamp"],
      ["    if (this", "    // @ts-ignore\n    if (this"],
      ["length > 7", "length > 6"],
      ["FLOOR = 2", "FLOOR = 3"],
      ["MOST = 5", "MOST = 4"],
      ["bound as clamp", "unused as clamp"],
      ["import * as", 'import "./patch";\nimport * as'],
      ["new Queue()", "({ push: () => true })"],
      ['it("other"', 'it("pushes"'],
      ['it("other"', 'it.concurrent.only("other"'],
      ['it("other", () => {', "beforeEach(() => {"],
      ['describe("queue"', 'describe.each([])("queue"'],
      ["describe(", 'vi.mock("../src/queue");\ndescribe('],
    ],
  },
  go: {
    files: {
      "go.mod": "module example.test/m\n",
      "queue/push.go": GO_SITE,
      "queue/queue.go": "package queue\n\ntype Queue struct{ n int }\n\nconst (\n\tLow = 1\n\tHigh = 2\n)\n\n" +
        "func (q *Queue) full() bool { return q.n > 7 }\nfunc (q *Queue) Size() int { return 8 }\n" +
        "func record(job string, n int) bool { return n > 0 }\n",
      "limits/limits.go": "package limits\n\nconst Most = 5\nconst Least = 6\n",
      "queue/push_test.go": "package queue\n\n// TEST_MARK\nfunc TestPush(t *testing.T) {\n\tcheck(t)\n}\n",
      "queue/help_test.go": "package queue\n\nfunc check(t *testing.T) { t.Log(3) }\n",
    },
    keeps: [
      ["record(job, Low)", "record(\n\t\tjob,\n\t\tLow,\n\t)"],
      ["High = 2", "High = 3"],
      ["return 8", "return 9"],
      ["Least = 6", "Least = 7"],
      ["func check", "func TestNew(t *testing.T) {}\nfunc check"],
      { "queue/push.go": null, "queue/add.go": GO_SITE },
    ],
    stales: [
      ["Low = 1", "Low = 0"],
      ["q.n > 7", "q.n > 6"],
      ["n int }", "n uint8 }"],
      ["n > 0", "n > 1"],
      ["Most = 5", "Most = 4"],
      ["t.Log(3)", "t.Skip()"],
      ["func check", "func TestMain(m *testing.M) {}\nfunc check"],
      ["package queue\n\ntype", "//go:build never\n\npackage queue\n\ntype"],
      { "queue/push.go": `//go:build linux\n\n${GO_SITE}` },
      { "queue/push.go": null, "queue/push_linux.go": GO_SITE },
    ],
  },
  rust: {
    files: {
      "src/lib.rs": "mod limits;\nmod queue;\n",
      "src/queue.rs": RUST_SITE,
      "src/limits.rs": "pub const MOST: u8 = 5;\npub const LEAST: u8 = 6;\npub enum Kind { Low }\n" +
        "impl Kind {\n    pub fn is_fine(&self) -> bool { true }\n}\n",
    },
    keeps: [
      ["|m| m < limits::MOST;", "|m| {\n m < limits::MOST\n };"],
      ['"full");', '"full",\n);'],
      ["/// Pushes.", "/// Adds one."],
      ["{ 8 }", "{ 9 }"],
      ["= 6", "= 7"],
      ["    // TEST_MARK", "    #[test]\n    fn more() {}\n    // TEST_MARK"],
      ["#[cfg(test)]", "const NEW: u8 = 1;\nimpl Queue { fn more() {} }\n#[cfg(test)]"],
    ],
    stales: [
      ["/// Pushes.", "/// ```\n    /// assert!(true);\n    /// ```"],
      ["7 - self", "6 - self"],
      ["Vec<u8>", "Vec<u16>"],
      ["= 5", "= 4"],
      ["{ true }", "{ false }"],
      ["vec![3]", "vec![]"],
      ["    use super", '    #![cfg(feature = "slow")]\n    use super'],
    ],
  },
  java: {
    files: {
      "src/a/Queue.java": "package a;\nimport b.Limits;\nclass Queue extends Base {\n  // SITE\n" +
        "  boolean push(int n) { return n < Limits.MOST && room() > least(); }\n" +
        "  int room() { return 7; }\n  int size() { return 8; }\n}\n",
      "src/a/Base.java": "package a;\nclass Base { int least() { return 1; } }\n",
      "src/b/Limits.java": "package b;\npublic class Limits { static int MOST = 5; static int LEAST = 6; }\n",
      "test/a/QueueTest.java":
        "class QueueTest extends Harness {\n  // TEST_MARK\n  @Test void pushes() { ok(); }\n}\n",
      "test/a/Harness.java": "class Harness { void setUp() { begin(); } }\n",
    },
    keeps: [["return 8", "return 9"], ["= 6", "= 7"], ["  // TEST_MARK", "  @Test void more() {}\n  // TEST_MARK"]],
    stales: [["return 7", "return 6"], ["return 1", "return 2"], ["= 5", "= 4"], ["begin()", "assumeTrue(false)"]],
  },
  csharp: {
    files: {
      "Queue.cs": "namespace A {\nclass Queue {\n  // SITE\n  bool Push(int n) => n < Limits.Most && Room() > 0;\n" +
        "  int Room() => 7;\n  int Size() => 8;\n}\n}\n",
      "Util/Limits.cs": "namespace A { class Limits { const int Most = 5; const int Least = 6; } }\n",
    },
    keeps: [["=> 8", "=> 9"], ["= 6", "= 7"]],
    stales: [["=> 7", "=> 6"], ["= 5", "= 4"]],
  },
  cpp: {
    files: {
      "src/queue.c": '#include "limits.h"\n// SITE\nint push(int n) { return n < MOST && checksum(n); }\n',
      "include/limits.h": "#define BASE 5\n#define MOST (BASE * 2)\n#define LEAST 6\nint checksum(int n);\n",
      "src/limits.c": "int checksum(int n) { return n + 7; }\nint other(void) { return 8; }\n",
      "q_test.cc": "// TEST_MARK\nTEST(Q, Push) { ok(); }\nTEST(Q, Other) { fine(); }\n",
    },
    keeps: [["LEAST 6", "LEAST 7"], ["return 8", "return 9"], ["fine();", "more();"], [
      "// SITE",
      "#include <x>\n// SITE",
    ]],
    stales: [["BASE 5", "BASE 4"], ["n + 7", "n + 6"]],
  },
  php: {
    files: {
      "src/Queue.php": "<?php\nnamespace App;\nuse App\\Util\\Limits;\nclass Queue {\n  // SITE\n" +
        "  function push($n) { return $n < Limits::MOST && $this->room('a'); }\n" +
        "  function room($x) { return 7; }\n  function size() { return 8; }\n}\n",
      "src/Util/Limits.php": "<?php\nnamespace App\\Util;\nclass Limits { const MOST = 5; const LEAST = 6; }\n",
    },
    keeps: [["return 8", "return 9"], ["= 6", "= 7"], ["'a'", '"a"']],
    stales: [["return 7", "return 6"], ["= 5", "= 4"]],
  },
  ruby: {
    files: {
      "lib/queue.rb": "class Queue\n  def initialize\n    @most = 3\n  end\n  # SITE\n  def push(n)\n" +
        "    n < JobLimits::MOST && room('a') > @most\n  end\n  def room(x) = 7\n  def size = 8\nend\n",
      "lib/job_limits.rb": "module JobLimits\n  MOST = 5\n  LEAST = 6\nend\n",
      "spec/q_spec.rb": 'describe Queue do\n  # TEST_MARK\n  it "pushes" do\n    ok\n  end\nend\n',
    },
    keeps: [["= 8", "= 9"], ["= 6", "= 7"], ["'a'", '"a"'], ["  # TEST_MARK", '  it "more" do\n  end\n  # TEST_MARK']],
    stales: [["= 7", "= 6"], ["= 5", "= 4"], ["= 3", "= 2"], ["  # TEST_MARK", "  before { skip }\n  # TEST_MARK"]],
  },
  bash: {
    files: {
      "push.sh": '. "$(dirname "$0")/lib.sh"\n# SITE\npush() {\n  room "$1"; echo "$MOST"\n}\n',
      "lib.sh": "MOST=5\nLEAST=6\nroom() { echo 7; }\n",
    },
    keeps: [["=6", "=7"], ["; echo", "\n    echo"]],
    stales: [["=5", "=4"], ["echo 7", "echo 6"], ['"$1"', "'$1'"]],
  },
};
