// Package trace prints the map from statements to code.
package trace

import (
	"bufio"
	"encoding/json"
	"io"

	"speca/internal/phase/resolve"
	"speca/internal/phase/resolve/constant"
	"speca/internal/record"
)

type statementLine struct {
	Type      string            `json:"type"`
	ID        string            `json:"id"`
	Spec      string            `json:"spec"`
	Section   string            `json:"section"`
	Level     record.Level      `json:"level"`
	Name      string            `json:"name"`
	Quote     string            `json:"quote"`
	Locations []record.Location `json:"locations"`
	Constant  *constantField    `json:"constant,omitempty"`
	Undefined bool              `json:"undefined,omitempty"`
}

type constantField struct {
	Outcome     constant.Outcome `json:"outcome"`
	Value       string           `json:"value"`
	Definitions []definition     `json:"definitions"`
}

type definition struct {
	record.Location
	Value string `json:"value"`
}

// WriteJSON prints one object for each link.
func WriteJSON(w io.Writer, links []resolve.Link) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, link := range links {
		s := link.Statement
		line := statementLine{"statement", s.ID, s.Spec, s.Section, s.Level, s.Name, s.Quote, link.Locations, nil, link.Undefined}
		if c := link.Constant; c != nil {
			line.Constant = &constantField{c.Outcome, s.Value, []definition{}}
			for _, symbol := range c.Symbols {
				line.Constant.Definitions = append(line.Constant.Definitions, definition{symbol.Location(""), symbol.Value})
			}
		}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return out.Flush()
}
