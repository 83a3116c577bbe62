package format

import (
	"slices"
	"strings"
)

// ASCIIDoc reads headings, paragraphs, lists, listings and simple tables, by rewriting them as Markdown.
func ASCIIDoc(source string) (*Document, error) {
	var markdown []string
	language := ""
	for lines := strings.Split(source, "\n"); len(lines) > 0; lines = lines[1:] {
		line := strings.TrimRight(lines[0], " \t")
		marks, text, _ := strings.Cut(line, " ")
		repeats := func(mark string) bool { return marks != "" && strings.Trim(marks, mark) == "" }
		switch delimiter := text == "" && len(marks) >= 4; {
		case delimiter && (repeats("-") || repeats(".") || repeats("/")), line == "|===":
			end := slices.IndexFunc(lines[1:], func(next string) bool { return strings.TrimRight(next, " \t") == line }) + 1
			if end == 0 {
				continue
			}
			if line == "|===" {
				markdown = append(markdown, asciiDocTable(lines[1:end]))
			} else if !repeats("/") {
				markdown = append(markdown, "\n~~~~~~"+language, strings.Join(lines[1:end], "\n"), "~~~~~~")
			}
			lines, language = lines[end:], ""
		case delimiter && (repeats("=") || repeats("*") || repeats("_")), line == "+", line == "--":
			markdown = append(markdown, "")
		case strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]"):
			if style := strings.Split(strings.Trim(line, "[]"), ","); style[0] == "source" && len(style) > 1 {
				language = strings.TrimSpace(style[1])
			}
		case strings.HasPrefix(line, "//"), isOption(line), strings.Contains(marks, "::") && strings.HasSuffix(line, "]"):
		case repeats("="):
			markdown = append(markdown, strings.Repeat("#", len(marks))+" "+text)
		case repeats("*"):
			markdown = append(markdown, strings.Repeat("   ", len(marks)-1)+"-  "+text)
		case repeats("."):
			markdown = append(markdown, strings.Repeat("   ", len(marks)-1)+"1. "+text)
		default:
			markdown = append(markdown, line)
		}
	}
	return Markdown(strings.Join(markdown, "\n"))
}

// asciiDocTable takes the first line as the header, and fills rows of that width with the cells that follow.
func asciiDocTable(lines []string) string {
	body := strings.TrimSpace(strings.Join(lines, "\n"))
	header, _, _ := strings.Cut(body, "\n")
	width := max(strings.Count(header, "|"), 1)
	var rows []string
	for cells := range slices.Chunk(strings.Split(body, "|")[1:], width) {
		if rows = append(rows, "| "+squeeze(strings.Join(cells, " | "))+" |"); len(rows) == 1 {
			rows = append(rows, "|"+strings.Repeat("-|", width))
		}
	}
	return "\n" + strings.Join(rows, "\n") + "\n"
}
