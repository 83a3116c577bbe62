package openai

import (
	"cmp"
	"strings"
)

// thought is a block of OpenRouter's reasoning_details, or a piece of one.
type thought struct {
	Type      string `json:"type"`
	Index     int    `json:"index"`
	ID        string `json:"id,omitempty"`
	Format    string `json:"format,omitempty"`
	Text      string `json:"text,omitempty"`
	Summary   string `json:"summary,omitempty"`
	Signature string `json:"signature,omitempty"`
	Data      string `json:"data,omitempty"`
}

// joinThoughts puts streamed pieces together again, since a signature holds only for its whole block.
func joinThoughts(pieces []thought) []thought {
	var blocks []thought
	for len(pieces) > 0 {
		var text, summary strings.Builder
		block := pieces[0]
		for sealed := false; !sealed && len(pieces) > 0 && pieces[0].Type == block.Type && pieces[0].Index == block.Index; pieces = pieces[1:] {
			piece := pieces[0]
			text.WriteString(piece.Text)
			summary.WriteString(piece.Summary)
			block.ID, block.Format = cmp.Or(block.ID, piece.ID), cmp.Or(block.Format, piece.Format)
			block.Signature, block.Data = piece.Signature, piece.Data
			sealed = piece.Signature != "" || piece.Data != ""
		}
		block.Text, block.Summary = text.String(), summary.String()
		blocks = append(blocks, block)
	}
	return blocks
}
