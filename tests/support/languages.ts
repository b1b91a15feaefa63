// For each language: a file with a marked item, a constant, an unrelated item and a marked test.
// `ELSEWHERE` is outside every fragment; `INSIDE`, `CHECKED` and `7` are in the site, the test and the constant.

const script = (ending) => ({
  file: `queue.${ending}`,
  text: `const LIMIT = 7;

class Queue {
  // {anchor}\`rule\`
  @logged("DECORATED")
  push(item) {
    return INSIDE;
  }

  other() {
    return ELSEWHERE;
  }
}

describe("queue", () => {
  // {test}\`rule\`
  it("skips nothing", () => {
    expect(CHECKED);
  });
  it.skip("is another test", () => {});
  it.todo("is yet another");
});
`,
  skips: [
    ["it(", "it.skip("],
    ["it(", "xit("],
    ["describe(", "describe.skip("],
    ['nothing", ', 'nothing", { skip: true }, '],
    ["expect(", "this.skip();\n    expect("],
    ["it.skip(", "it.only("],
  ],
});

export const LANGUAGES = {
  typescript: script("ts"),
  tsx: script("tsx"),
  javascript: script("js"),
  python: {
    file: "queue.py",
    text: `LIMIT = 7

class Queue:
    @logged("DECORATED")
    # {anchor}\`rule\`
    def push(self, item):
        return INSIDE

    def other(self):
        return ELSEWHERE

class TestQueue:
    # {test}\`rule\`
    def test_push(self):
        assert CHECKED
`,
    skips: [
      ["    def test", "    @pytest.mark.skip\n    def test"],
      ["class Test", '@unittest.skip("x")\nclass Test'],
      ["LIMIT =", "pytestmark = pytest.mark.skip\nLIMIT ="],
      ["assert", "pytest.skip()\n        assert"],
      ["def test_", "def off_"],
    ],
  },
  go: {
    file: "queue_test.go",
    text: `package queue

const LIMIT = 7

// {anchor}\`rule\`
//go:DECORATED
func (q *Queue) Push(item int) int {
	return INSIDE
}

func other() int {
	return ELSEWHERE
}

// {test}\`rule\`
func TestPush(t *testing.T) {
	check(CHECKED)
}
`,
    skips: [["\tcheck(", '\tt.Skip("x")\n\tcheck('], [
      "\tcheck(",
      "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tcheck(",
    ], ["func TestPush", "func skipPush"]],
  },
  rust: {
    file: "queue.rs",
    text: `const LIMIT: usize = 7;

impl Queue {
    #[DECORATED]
    // {anchor}\`rule\`
    fn push(&mut self) -> u32 {
        INSIDE
    }

    fn other() -> u32 {
        ELSEWHERE
    }
}

#[cfg(test)]
mod tests {
    // {test}\`rule\`
    #[tokio::test]
    async fn pushes() {
        assert!(CHECKED);
    }
}
`,
    skips: [
      ["    // {test}", "    #[ignore]\n    // {test}"],
      ["    async", "    #[cfg_attr(miri, ignore)]\n    async"],
      ["cfg(test)", "cfg(any())"],
      ["    #[tokio::test]\n", ""],
    ],
  },
  java: {
    file: "Queue.java",
    text: `class Queue {
  static final int LIMIT = 7;

  // {anchor}\`rule\`
  @DECORATED
  int push() { return INSIDE; }

  int other() { return ELSEWHERE; }

  /** {test}\`rule\` */
  @Test
  void pushes() { check(CHECKED); }
}
`,
    skips: [["@Test", "@Disabled @Test"], ["class", "@Disabled\nclass"], ["  @Test\n", ""]],
  },
  "c-sharp": {
    file: "Queue.cs",
    text: `class Queue {
  const int LIMIT = 7;

  /// {anchor}\`rule\`
  [DECORATED]
  int Push() { return INSIDE; }

  int Other() { return ELSEWHERE; }

  // {test}\`rule\`
  [Fact]
  void Pushes() { Check(CHECKED); }
}
`,
    skips: [["[Fact]", '[Fact(Skip = "x")]'], ["class", '[Ignore("x")]\nclass']],
  },
  cpp: {
    file: "queue.cpp",
    text: `constexpr int LIMIT = 7;

// {anchor}\`rule\`
template <class DECORATED>
int Queue::push() { return INSIDE; }

int other() { return ELSEWHERE; }

// {test}\`rule\`
TEST(Queue, Pushes) {
  EXPECT_TRUE(CHECKED);
}
`,
    skips: [["Pushes", "DISABLED_Pushes"], ["  EXPECT", "  GTEST_SKIP();\n  EXPECT"], [
      /\/\/ \{test\}[^]*/,
      "#if 0\n$&#endif\n",
    ]],
  },
  php: {
    file: "Queue.php",
    text: `<?php
class Queue {
  const LIMIT = 7;

  // {anchor}\`rule\`
  #[DECORATED]
  function push() { return INSIDE; }

  function other() { return ELSEWHERE; }

  // {test}\`rule\`
  function testPush() { check(CHECKED); }
}
`,
    skips: [["check(", "$this->markTestSkipped(); check("]],
  },
  ruby: {
    file: "queue.rb",
    text: `LIMIT = 7

class Queue
  # {anchor}\`rule\`
  sig { returns(DECORATED) }
  def push
    INSIDE
  end

  def other
    ELSEWHERE
  end
end

RSpec.describe Queue do
  # {test}\`rule\`
  it "pushes" do
    expect(CHECKED)
  end
end
`,
    skips: [["  it ", "  xit "], ["describe Queue", "describe Queue, :skip"], ["    expect", "    skip\n    expect"]],
  },
  bash: {
    file: "queue.sh",
    text: `readonly LIMIT=7

# {anchor}\`rule\`
push() {
  echo INSIDE
} >DECORATED

other() {
  echo ELSEWHERE
}

# {test}\`rule\`
test_push() {
  check CHECKED
}
`,
    skips: [["  check", "  skip\n  check"]],
  },
  kotlin: {
    file: "Queue.kt",
    text: `const val LIMIT = 7

// {anchor}\`rule\`
@Suppress("DECORATED")
fun push() { return INSIDE }

fun other() = ELSEWHERE

class QueueTest {
  /** {test}\`rule\` */
  @Test
  fun \`pushes one\`() { check(CHECKED) }
}
`,
    skips: [["@Test", "@Ignore @Test"], ["class", '@Disabled("x")\nclass'], ["  @Test\n", ""], [
      "check(",
      "assumeTrue(a); check(",
    ]],
  },
  swift: {
    file: "Queue.swift",
    text: `let LIMIT = 7

struct Queue {
  /// {anchor}\`rule\`
  @DECORATED
  func push() -> Int { return INSIDE }

  func other() -> Int { ELSEWHERE }
}

@Suite("Queue")
struct QueueTests {
  // {test}\`rule\`
  @Test func pushes() throws {
    #expect(CHECKED)
  }
}
`,
    skips: [
      ["@Test", "@Test(.disabled())"],
      ['"Queue"', '"Queue", .enabled(if: slow)'],
      ["#expect", 'throw XCTSkip("x")\n    #expect'],
      ["@Test ", ""],
      ["@Test func pushes", "private func testPushes"],
    ],
  },
  scala: {
    file: "Queue.scala",
    text: `object Queue:
  val LIMIT = 7

  /** {anchor}\`rule\` */
  @DECORATED
  def push(): Int =
    INSIDE

  def other(): Int = ELSEWHERE

class QueueSpec extends AnyFlatSpec {
  // {test}\`rule\`
  "A queue" should "push" in {
    assert(CHECKED)
  }
}
`,
    skips: [
      [" in {", " ignore {"],
      ['"A queue" should', "ignore should"],
      ['"A queue" should "push" in', 'test("push".ignore)'],
      ["class", "@Ignore\nclass"],
      ["assert(", "pending\n    assert("],
      ["  // {test}", '  test("other".only) {}\n  // {test}'],
    ],
  },
  dart: {
    file: "queue_test.dart",
    text: `library;

const LIMIT = 7;

class Queue {
  /// {anchor}\`rule\`
  @DECORATED
  int push() { return INSIDE; }

  int other() => ELSEWHERE;
}

void main() {
  group('queue', () {
    // {test}\`rule\`
    test('pushes', () { expect(CHECKED); });
  });
}
`,
    skips: [
      ["; });", "; }, skip: 'x');"],
      ["\n  });", "\n  }, skip: true);"],
      ["library", "@Skip('x')\nlibrary"],
      ["    // {test}", "    test('other', () {}, solo: true);\n    // {test}"],
    ],
  },
  elixir: {
    file: "queue_test.exs",
    text: `defmodule Queue do
  @limit 7

  @doc """
  {anchor}\`rule\`
  """
  @spec push(list) :: DECORATED
  def push([]), do: []
  def push(queue) do
    INSIDE
  end

  def other, do: ELSEWHERE
end

defmodule QueueTest do
  describe "queue" do
    # {test}\`rule\`
    test "pushes" do
      assert CHECKED
    end
  end
end
`,
    symbol: "Queue.limit",
    skips: [
      ['    test "', '    @tag :skip\n    test "'],
      ["    # {test}", '    @describetag skip: "x"\n    # {test}'],
      ["  describe", "  @moduletag :skip\n  describe"],
      [/ do\n +assert CHECKED\n +end/, ""],
    ],
  },
  lua: {
    file: "queue_spec.lua",
    text: `local M, LIMIT = {}, 7

--- {anchor}\`rule\`
function M:push(DECORATED)
  return INSIDE
end

function M.other()
  return ELSEWHERE
end

describe("queue", function()
  -- {test}\`rule\`
  it("pushes", function()
    assert.is_true(CHECKED)
  end)
end)
`,
    skips: [["  it(", "  pending("], ["describe(", "pending("], ["assert.", 'pending("x")\n    assert.']],
  },
  zig: {
    file: "queue.zig",
    text: `const LIMIT = 7;

const Queue = struct {
    /// {anchor}\`rule\`
    pub fn push() callconv(DECORATED) u8 {
        return INSIDE;
    }

    fn other() u8 {
        return ELSEWHERE;
    }
};

// {test}\`rule\`
test "pushes" {
    try expect(CHECKED);
}
`,
    skips: [["try", "if (true) return error.SkipZigTest;\n    try"], ['test "pushes"', "fn pushes() !void"]],
  },
};
