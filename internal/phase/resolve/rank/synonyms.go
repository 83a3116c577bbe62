package rank

import (
	"maps"
	"slices"
	"strings"
)

// synonyms lists, a group a line, words of specifications and what programmers write for them.
const synonyms = `receive receipt incoming: recv read parse handle decode process
send transmit generate: write encode
verify check validate ensure: verify check validate
message: msg
length size: len length size
number: num count
maximum: max limit
identifier: id
error: err
packet: pkt
context: ctx
acknowledgment acknowledge: ack
transaction: tx
index: idx
buffer: buf
header: hdr
request: req
response: resp
unpredictable entropy: random rand
zero: 0
`

// abbreviate notes, for each word learnt, what code may have in its place.
func (v *vocabulary) abbreviate(r *reader) {
	for _, word := range slices.Sorted(maps.Keys(v.words)) {
		for n := 3; n <= min(4, len(word)-2); n++ {
			if isLower(word[0]) {
				v.short[v.words[word]] = append(v.short[v.words[word]], r.word(word[:n], 1))
			}
		}
	}
	v.alike = map[term][]term{}
	for line := range strings.Lines(synonyms) {
		from, to, _ := strings.Cut(line, ":")
		for word := range strings.FieldsSeq(from) {
			for other := range strings.FieldsSeq(to) {
				if a, b := r.word(word, 1), r.word(other, 1); a != b {
					v.alike[a] = append(v.alike[a], b)
				}
			}
		}
	}
}
