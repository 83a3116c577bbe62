package brief_test

import (
	"strings"
	"testing"

	"speca/internal/fixture"
)

const files = "-- spec.md --\n" + `# Protocol

## 1. JSON

Frames are JSON.

## 2. Limits

| Name | Value |
|---|---|
| MAX_FRAME | 4096 |

## 3. Receiving

A receiver MUST reject JSON above MAX_FRAME bytes.

It MUST then close the link.
-- main.go --
package main
`

func TestASectionComesWithTheDefinitionsItUses(t *testing.T) {
	spec, _ := fixture.Audit(t, files)
	must, _ := spec.Binding()
	if text := spec.Text(must[len(must)-1:], 1<<20); !strings.Contains(text, "MAX_FRAME | 4096") || strings.Contains(text, "Frames are JSON") {
		t.Errorf("got %s", text)
	}
}

func TestLookup(t *testing.T) {
	spec, _ := fixture.Audit(t, files)
	for query, want := range map[string]string{
		"§3": "close the link", "limits": "4096", "LINK close": "Receiving\nIt MUST then", "close json": "No section",
	} {
		if got := spec.Lookup(query); !strings.Contains(got, want) {
			t.Errorf("%q gave %s", query, got)
		}
	}
}

func TestSourcesHoldBorrowedCodeOnlyWhereTheScopeNamesIt(t *testing.T) {
	_, target := fixture.Audit(t, files+"-- src/a.go --\npackage a\n-- src/vendor/b/b.go --\npackage b\n-- vendor/c/c.go --\npackage c\n")
	target.Scope.InPaths = []string{"src/", "vendor/c/"}
	if got := target.Sources(); len(got) != 2 || got[0].Path != "src/a.go" || got[1].Path != "vendor/c/c.go" {
		t.Errorf("got %v", got)
	}
}
