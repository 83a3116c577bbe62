package constant

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"speca/internal/fixture"
	"speca/internal/record"
)

func cLike() dialect {
	return dialect{
		lookup:       func(name string) *big.Int { return map[string]*big.Int{"KB": big.NewInt(1024)}[name] },
		declaresType: func(name string) bool { return name == "Slot" },
		octal:        true,
	}
}

func TestEvaluate(t *testing.T) {
	for want, expressions := range map[string][]string{
		"8192": {
			"2**13", "1 << 13", "0x2000", "8_192u64", "8'192", "8192ULL", "8192'u64", "8192n", "020000", "8 * KB", "(KB) * 8",
			"(uint64_t)1 << 13", "UINT64_C(8192)", "Slot::new(8192)", "8192.Slot", "8192 as usize", "1 << 12 + 1", "16384 / 2",
		},
		"512":         {"2 ** 3 ** 2", "1000 - 400 - 88"},
		"32000000000": {"32 * 1e9"},
		"<nil>": {
			"", "iota", "1.5", "7 / 2", "1 / 0", "-1", "1 - 2", "2 ^ 13", "1 ether", "5 * time.Second", "Pow2(13)", "8.KiB", "(1", "1)",
			`"1"`, "[1, 2]", "9 ** 9 ** 9", "1 << 99999", "09", "1 +", strings.Repeat("(", 1000) + "1" + strings.Repeat(")", 1000),
		},
	} {
		for _, expression := range expressions {
			if got := evaluate(expression, cLike()).String(); got != want {
				t.Errorf("%.40s = %s, want %s", expression, got, want)
			}
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	f.Add("(uint64_t)0x10 << 3 ** KB as u8")
	f.Fuzz(func(t *testing.T, expression string) {
		value := evaluate(expression, cLike())
		if value == nil || len(expression) > maxExpression-2 {
			return
		}
		if again := evaluate("("+expression+")", cLike()); value.Sign() < 0 || again == nil || again.Cmp(value) != 0 {
			t.Errorf("%q is %v, and %v in brackets", expression, value, again)
		}
	})
}

func TestCompare(t *testing.T) {
	const many = "\nA_A|1\nB_B|2\nC_C|3\nD_D|4\nE_E|5"
	for name, c := range map[string]struct {
		rows, code string
		want       Outcome
	}{
		"other spelling":         {"MAX_SIZE|`uint64(2**13)` (= 8,192)", "-- a.go --\npackage a\nconst maxSize = 1 << 13", Equal},
		"other value":            {"MAX_SIZE|8,192", "-- a.go --\npackage a\nconst MaxSize = 0x1000", Differs},
		"through other names":    {"MAX_SIZE|`2 * PAGE`\nPAGE|`2^12`", "-- a.c --\n#define K 1024\n#define MAX_SIZE (4 * K)", Differs},
		"Go's shift":             {"MAX_SIZE|255", "-- a.go --\npackage a\nconst MaxSize = 1<<8 - 1", Equal},
		"a declared type":        {"MAX_SIZE|8", "-- a.rs --\nstruct Size(u8);\nconst MAX_SIZE: Size = Size(9);", Differs},
		"presets":                {"MAX_SIZE|8", "-- full.py --\nMAX_SIZE = 8\n-- small.py --\nMAX_SIZE = 2", Varies},
		"a right binding":        {"MAX_SIZE|8", "-- a.c --\n#define MAX_SIZE 9\n-- a.py --\nMAX_SIZE = 8", Differs},
		"a test's value":         {"MAX_SIZE|8", "-- a.py --\nx = 1\n-- tests/a.py --\nMAX_SIZE = 2", Absent},
		"out of scope":           {"MAX_SIZE|8", "-- a.py --\nx = 1\n-- old/a.py --\nMAX_SIZE = 2", Absent},
		"a computed rival":       {"MAX_SIZE|8", "-- a.py --\nMAX_SIZE = 2\n-- b.py --\nMAX_SIZE = load()", Undecided},
		"another unit":           {"IDLE_TIMEOUT|30", "-- a.py --\nIDLE_TIMEOUT = 30000", Undecided},
		"another byte order":     {"DOMAIN_TAG|`Bytes4('0x01000000')`", "-- a.py --\nDOMAIN_TAG = 1", Undecided},
		"another version":        {"MAX_SIZE|8\nMAX_SIZE|9", "-- a.py --\nMAX_SIZE = 9", Undecided},
		"a circle":               {"MAX_SIZE|8", "-- a.c --\n#define MAX_SIZE B\n#define B MAX_SIZE", Undecided},
		"one word":               {"VERSION|8", "-- a.py --\nVERSION = 2", Undecided},
		"one word among friends": {"VERSION|8\nPAGE|1", "-- a.py --\nVERSION = 2\nPAGE = 1", Differs},
		"another enumeration":    {"BAD_INPUT|8", "-- a.rs --\nenum Exit { BadInput = 2 }", Undecided},
		"another protocol":       {"MAX_PAYLOAD_SIZE|8" + many, "-- a.py --\nMAX_PAYLOAD_SIZE = 2", Undecided},
		"the same protocol":      {"MAX_PAYLOAD_SIZE|8" + many, "-- a.py --\nMAX_PAYLOAD_SIZE = 2\n-- b.py --\nA_A = 1", Differs},
	} {
		t.Run(name, func(t *testing.T) {
			spec := fixture.Spec(t, "| Name | Value |\n|-|-|\n"+c.rows+"\n")
			got := Compare(fixture.Index(t, c.code), spec, record.Scope{OutPaths: []string{"old/"}})
			if len(got) == 0 || got[0].Outcome != c.want {
				t.Errorf("got %+v, want %s", got, c.want)
			}
		})
	}
}

func TestADoublingChainIsEvaluatedOnce(t *testing.T) {
	source := []byte("-- a.c --\n#define C0 1\n")
	for i := 1; i <= 64; i++ {
		source = fmt.Appendf(source, "#define C%d (C%d + C%[2]d)\n", i, i-1)
	}
	got := Compare(fixture.Index(t, string(source)), fixture.Spec(t, "| Name | Value |\n|-|-|\n| C64 | `2**64` |\n"), record.Scope{})
	if got[0].Outcome != Equal {
		t.Errorf("got %+v", got)
	}
}

func BenchmarkCompareManyNamesakes(b *testing.B) {
	source := []byte("-- a.py --\n")
	for i := range 10_000 {
		source = fmt.Appendf(source, "class C%d:\n    PAGE = 2\n    MAX_SIZE = PAGE * 4\n", i)
	}
	index, spec := fixture.Index(b, string(source)), fixture.Spec(b, "| Name | Value |\n|-|-|\n| MAX_SIZE | 8 |\n")
	for b.Loop() {
		Compare(index, spec, record.Scope{})
	}
}

func TestALeadingZeroMayMeanOctal(t *testing.T) {
	if mode := big.NewInt(0o600); !sameQuantity(big.NewInt(600), "0600", mode) || sameQuantity(big.NewInt(600), "600", mode) {
		t.Error("0600 should be 384, and 600 should not")
	}
}
