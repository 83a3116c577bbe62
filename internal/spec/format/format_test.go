package format

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// outline writes each block on a line, with a mark for its kind.
func outline(document *Document) string {
	var lines []string
	for _, block := range document.Blocks {
		mark := [...]string{Paragraph: "P", Item: "I", Heading: "H", Code: "C", Header: "TH", Row: "TR"}[block.Kind]
		if block.Kind == Heading {
			mark += block.Label
		}
		lines = append(lines, mark+" "+strings.ReplaceAll(block.Text, "\n", "⏎"))
	}
	return strings.Join(lines, "\n")
}

const wantOutline = `H1 Frames
P A sender MUST close a half-open link when it sees a frame that is longer than the limit (Section 1.1):
I It sends an error.
I It stops reading.
H1.1 Limits
C frame = length body⏎length = 2OCTET
TH | Name | Value |
TR | MAX_FRAME | 512 |`

var renderings = map[string]string{
	"a.md": "## 1. Frames\n\nA sender MUST close a half-open link when it sees a frame\nthat is longer than the limit (Section 1.1):\n\n" +
		"* It sends an error.\n* It stops\n  reading.\n\n<!-- hidden -->\n\n### 1.1 Limits\n\n```abnf\nframe = length body\nlength = 2OCTET\n```\n\n" +
		"| Name      | Value |\n|---|---|\n| MAX_FRAME | 512   |\n",
	"a.txt": `Network Working Group                                          A. Author
Request for Comments: 9999                                      May 2020

                                Framing

1.  Frames

   A sender MUST close a half-
   open link when it sees a frame that is longer than the limit (Section


Author                       Standards Track                    [Page 1]
` + "\f" + `
RFC 9999                         Framing                        May 2020


   1.1):

   o  It sends an error.
   o  It stops
      reading.

1.1.  Limits

     frame = length body
     length = 2OCTET

   +-----------+-------+
   | Name      | Value |
   +-----------+-------+
   | MAX_FRAME | 512   |
   +-----------+-------+
`,
	"a.html": `<!DOCTYPE html><title>x</title><nav><a href="b">Home</a></nav><script>var a</script><h2>1. Frames<a href="#f">¶</a></h2>
<p>A sender <b>MUST</b> close a half&#8209;open link when it sees a frame that is longer than the limit (<a href="#l">Section&nbsp;1.1</a>):
<ul><li>It sends an error.<li><p>It stops reading.</p></ul><h3>1.1. Limits</h3><pre>  frame = length body
  length = 2OCTET</pre><table><tr><th>Name<th>Value<tr><td>MAX_FRAME<td>512</table><footer>Imprint</footer>`,
	"version3.xml": `<?xml version="1.0" encoding="UTF-16"?><rfc number="9999"><front><title>Framing</title><author fullname="A"/></front><middle>
<section><name>Frames</name><t>A sender <bcp14>MUST</bcp14> close a half-open link when it sees a frame that is longer than the limit (<xref target="l"/>):</t>
<ul><li>It sends an error.</li><li><t>It stops reading.</t></li></ul><section anchor="l"><name>Limits</name><sourcecode type="abnf"><![CDATA[
frame = length body
length = 2OCTET
]]></sourcecode><table><thead><tr><th>Name</th><th>Value</th></tr></thead><tbody><tr><td>MAX_FRAME</td><td>512</td></tr></tbody></table></section></section></middle></rfc>`,
	"version2.xml": `<rfc><middle><section title="Frames"><t>A sender MUST close a half-open link when it sees a frame that is longer than the limit (<xref target="l"/>):
<list style="symbols"><t>It sends an error.</t><t>It stops reading.</t></list></t><section title="Limits" anchor="l"><figure><artwork>
frame = length body
length = 2OCTET</artwork></figure><texttable><ttcol>Name</ttcol><ttcol>Value</ttcol><c>MAX_FRAME</c><c>512</c></texttable></section></section></middle></rfc>`,
	"a.rst": `1. Frames
=========

.. _frames:

A sender MUST close a half-open link when it sees a frame that is longer than
the limit (Section 1.1):

* It sends an error.
* It stops reading.

1.1 Limits
----------

.. code-block:: abnf
   :linenos:

   frame = length body
   length = 2OCTET

+-----------+-------+
| Name      | Value |
+===========+=======+
| MAX_FRAME | 512   |
+-----------+-------+
`,
	"a.adoc": ":toc: left\n\n== 1. Frames\n\n// hidden\nA sender MUST close a half-open link when it sees a frame\nthat is longer than the limit (Section 1.1):\n\n" +
		"* It sends an error.\n* It stops reading.\n\n=== 1.1 Limits\n\n[source,abnf]\n----\nframe = length body\nlength = 2OCTET\n----\n\n" +
		"|===\n|Name |Value\n\n|MAX_FRAME\n|512\n|===\n",
}

func TestEveryFormatGivesTheSameBlocks(t *testing.T) {
	for name, text := range renderings {
		for saved, data := range map[string][]byte{
			"LF": []byte(text), "CRLF": []byte(strings.ReplaceAll(text, "\n", "\r\n")), "CR": []byte(strings.ReplaceAll(text, "\n", "\r")),
			"trailing spaces": []byte(strings.ReplaceAll(text, "\n", " \n")), "no-break spaces": []byte(strings.ReplaceAll(text, " ", "\u00a0")),
			"BOM": []byte("\ufeff" + text), "UTF-16": utf16(text),
		} {
			document, err := Parser{}.Parse(t.Context(), name, "", data)
			if err != nil {
				t.Errorf("%s as %s: %v", name, saved, err)
			} else if got := outline(document); got != wantOutline {
				t.Errorf("%s as %s:\n%s", name, saved, got)
			}
		}
	}
}

func utf16(text string) []byte {
	data := []byte{0xff, 0xfe}
	for _, r := range text {
		data = append(data, byte(r), byte(r>>8))
	}
	return data
}

func TestContentOutweighsAWrongName(t *testing.T) {
	for original, name := range map[string]string{"a.md": "notes.txt", "a.txt": "rfc.md", "a.html": "page.pdf", "version3.xml": "download"} {
		document, err := Parser{}.Parse(t.Context(), name, "", []byte(renderings[original]))
		if err != nil || outline(document) != wantOutline {
			t.Errorf("%s named %s is misread (%v)", original, name, err)
		}
	}
}

func TestPlainTextLayouts(t *testing.T) {
	for text, want := range map[string]string{
		"labels          63 octets or less":                                      "P labels 63 octets or less",
		"   |  Note: a bar sets this\n   |  note off.":                           "P Note: a bar sets this note off.",
		"   It is sent as\n\n     Connection: close":                             "P It is sent as\nC Connection: close",
		"   +-+-+\n   |A|B|\n   +-+-+\n\f\n   The flags MUST be zero.":           "C +-+-+⏎|A|B|⏎+-+-+\nP The flags MUST be zero.",
		"2.1 Opening\nA client MUST greet.\n\n1. It MUST wait\n\n2. It MAY stop": "H2.1 Opening\nP A client MUST greet.\nI It MUST wait\nI It MAY stop",
	} {
		if document, _ := Text(text); outline(document) != want {
			t.Errorf("%q gives\n%s", text, outline(document))
		}
	}
}

func TestARequirementAtTheMarginIsNoHeading(t *testing.T) {
	document, _ := Text("1. Use of MUST\n\n   It binds.\n\n1. It MUST wait.\n2. It MAY stop.\n\nA peer MUST NOT shout\n\n   That is all.")
	if want := "H1 Use of MUST\nP It binds.\nI It MUST wait.\nI It MAY stop.\nP A peer MUST NOT shout\nP That is all."; outline(document) != want {
		t.Error(outline(document))
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, test := range []struct{ name, data, want string }{
		{"a.md", "\x89PNG\r\n\x1a\n\x00\x00", "binary"},
		{"a.md", `<!doctype html><form>Sign in<input type="password"></form>`, "login page"},
		{"a.html", `<div id="app"></div><script src="a.js"></script>`, "scripts"},
		{"a.xml", "\ufeff\n", "empty"},
		{"a.xml", "<project/>", "not an RFC"},
		{"a.xml", "<rfc><middle><t>cut", "damaged XML"},
		{"a.xml", "<rfc>" + strings.Repeat("<t>", 1000), "nested"},
		{"a.md", strings.Repeat("> ", 1000) + "deep\n", "nested"},
		{"a.md", strings.Repeat(" ", 2000) + "- deep\n", "nested"},
		{"a.md", strings.Repeat("|a", 999) + "\n" + strings.Repeat("|-", 999) + strings.Repeat("\n|a", 999), "columns"},
		{"a.pdf", "version https://git-lfs.github.com/spec/v1\n", "LFS"},
		{"eip-20.md", "---\neip: 20\nstatus: Moved\n---\n\nThis file was moved to erc-20.md\n", "moved to erc-20.md"},
	} {
		if _, err := (Parser{}).Parse(t.Context(), test.name, "", []byte(test.data)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.30q: got %v, want %q", test.data, err, test.want)
		}
	}
}

func TestAVeryLongParagraphKeepsItsTextButNotItsLinks(t *testing.T) {
	long := "[far](a.md) " + strings.Repeat("[a](", 100_000)
	document, err := Markdown(long + "\n\n[near](b.md)")
	if err != nil || document.Blocks[0].Text != long || !slices.Equal(document.Links, []Link{{"b.md", "near"}}) {
		t.Errorf("%v, with the links %v", err, document.Links)
	}
}

func TestNotesAndTabsOfSiteGenerators(t *testing.T) {
	for text, want := range map[string]string{
		":::warning Take care\nIt MUST wait.\n:::\nIt ends.":                        "P Take care\nP It MUST wait.\nP It ends.",
		"!!! note \"Limits\"\n    It waits:\n\n    - an hour\n\nIt ends.":           "P Limits\nP It waits:\nI an hour\nP It ends.",
		"!!! note\n    === \"C\"\n        ```c\n        f();\n        ```\n    So.": "P C\nC f();\nP So.",
		"```\n!!! stop\n:::\n```": "C !!! stop⏎:::",
	} {
		if document, _ := Markdown(text); outline(document) != want {
			t.Errorf("%q gives\n%s", text, outline(document))
		}
	}
}

func TestMarkupOfDocComments(t *testing.T) {
	for text, want := range map[string]string{
		"It sets\n:attr:`state` to 1.\n:param n: A count.\n:raises E:\nIf odd.":                                                             "P It sets :attr:`state` to 1.\nP :param n: A count.\nP :raises E: If odd.",
		".. attribute:: size\n\nAt most 9.\n\n.. note:: In bytes.\n>>> f()":                                                                 "H size\nP At most 9.\nP In bytes.\nC >>> f()",
		"<p>It opens.</p>\n<ul>\n<li>Once.</li>\n</ul><pre>\nopen();\n</pre>":                                                               "P It opens.\nI Once.\nC open();",
		"It opens.\n\\param n A count.\n@code\nopen();\n@endcode":                                                                           "P It opens.\nP \\param n A count.\nC open();",
		`<summary>It makes a <see cref="T"/>.</summary>` + "\n" + `<param name="n">A count.</param><exception cref="E">If odd.</exception>`: "P It makes a `T`.\nP @param n A count.\nP @throws E If odd.",
	} {
		if got := outline(DocComment(text)); got != want {
			t.Errorf("%q gives\n%s", text, got)
		}
	}
}

func TestPDF(t *testing.T) {
	parser := Parser{CacheDir: t.TempDir()}
	line := func(size, y int, text string) string {
		return fmt.Sprintf("BT /F %d Tf 72 %d Td (%s) Tj ET\n", size, y, text)
	}
	data := pdf(
		line(9, 760, "Framing, page 1")+line(16, 700, "1 Frames")+
			line(10, 670, "A frame has a length and a body, and the length comes before")+line(10, 658, "the body on the wire.")+
			line(10, 634, "A sender MUST close the link when it sees a frame that is longer"),
		line(9, 760, "Framing, page 2")+line(10, 700, "than the limit.")+line(10, 40, "2"),
	)
	want := "H1 Frames\nP A frame has a length and a body, and the length comes before the body on the wire.\n" +
		"P A sender MUST close the link when it sees a frame that is longer than the limit."
	for _, run := range []string{"cold", "cached"} {
		if document, err := parser.Parse(t.Context(), "a.pdf", "", data); err != nil {
			t.Fatal(err)
		} else if outline(document) != want {
			t.Errorf("%s:\n%s", run, outline(document))
		}
	}
	for cause, data := range map[string][]byte{"scan": pdf("0 0 99 99 re f"), "damaged": data[:40], "limit": pdf(slices.Repeat([]string{""}, maxPages+1)...)} {
		if _, err := parser.Parse(t.Context(), "a.pdf", "", data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

// pdf makes a file with a page for each content stream. PDFium finds the objects without a table.
func pdf(pages ...string) []byte {
	var kids, objects strings.Builder
	for i, content := range pages {
		id := 3 + 2*i
		fmt.Fprintf(&kids, "%d 0 R ", id)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R", id, id+1)
		objects.WriteString("/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n")
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", id+1, len(content), content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count %d/Kids[%s]>> endobj\n%strailer <</Root 1 0 R>>\n",
		len(pages), &kids, &objects)
}

func FuzzReaders(f *testing.F) {
	for _, text := range renderings {
		f.Add(text)
	}
	comment := func(text string) (*Document, error) { return DocComment(text), nil }
	f.Fuzz(func(t *testing.T, text string) {
		for i, read := range []reader{Markdown, Text, HTML, RFCXML, RST, ASCIIDoc, comment} {
			document, err := read(text)
			if err != nil {
				continue
			}
			for _, block := range document.Blocks {
				if block.Text == "" || block.Kind != Code && strings.Contains(block.Text, "\n") {
					t.Errorf("reader %d gave %+v", i, block)
				}
			}
		}
	})
}
