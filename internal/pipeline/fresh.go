package pipeline

import (
	"time"

	"speca/internal/phase/extract"
	"speca/internal/record"
	"speca/internal/store"
)

// answer is a stored partial, held against the code as it is now.
type answer struct {
	store.File
	// stands is set while all that the answer saw and cited is still there,
	// and moved if some of it is on other lines.
	stands, moved bool
}

// check decides whether a file stands, and re-anchors its citations.
func check(file store.File, t *Target, treeDigest string) *answer {
	a := &answer{File: file, stands: true}
	if meta := file.Metadata; !meta.Phase.ReadsCode() || meta.Tree == treeDigest {
		return a
	}
	if a.stands = t != nil && t.Tools.Hold(file.Metadata.Reads); !a.stands {
		return a
	}
	for citation := range a.Citations() {
		anchored, found := t.Evidence.Reanchor(*citation)
		if !found {
			a.stands = false
			break
		}
		a.moved = a.moved || anchored != *citation
		*citation = anchored
	}
	return a
}

// superseded reports whether --force is to replace an answer given at that time.
func (s Settings) superseded(phase record.Phase, given time.Time) bool {
	return s.asks(phase) && given.Before(s.RedoBefore)
}

// publish makes the directory show exactly the records that the plans rest on.
// The others move to stale/, from where they come back if they fit again.
func (s *session) publish() error {
	owners := map[string]*answer{}
	for _, a := range s.answers {
		if s.counts(a) {
			for _, key := range a.Keys() {
				owners[key] = a
			}
		}
	}
	shown := map[*answer]*record.Records{}
	local := map[string]bool{}
	for _, phase := range s.phases() {
		partial := record.Partial{Metadata: record.Metadata{Phase: phase}}
		if phase.ReadsCode() {
			partial.Metadata.Tree = s.treeDigest
		}
		done := s.plan(phase).Done
		done.Route(func(key string) *record.Records {
			owner := owners[key]
			if owner == nil {
				return &partial.Records
			}
			if shown[owner] == nil {
				shown[owner] = &record.Records{}
			}
			return shown[owner]
		})
		if partial.Len() > 0 {
			file, err := s.dir.Add(partial)
			if err != nil {
				return err
			}
			local[file.Name] = true
			s.answers = append(s.answers, &answer{File: store.File{Name: file.Name}})
		}
	}
	for _, a := range s.answers {
		var records record.Records
		if shown[a] != nil {
			records = *shown[a]
		}
		if !local[a.Name] {
			if err := s.dir.Show(&a.File, records, records.Len() == a.Len() && !a.moved); err != nil {
				return err
			}
		}
	}
	return s.drawGraphs()
}

// graphEntry is a line of 01b_SUBGRAPH_INDEX.json.
type graphEntry struct {
	Title     string      `json:"spec_title"`
	Source    string      `json:"source_url"`
	Subgraphs []graphLink `json:"subgraphs"`
}

type graphLink struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	File string `json:"mermaid_file"`
}

// drawGraphs writes the diagrams of 01b, and their index.
func (s *session) drawGraphs() error {
	graphs := map[string]record.Subgraph{}
	for _, behaviour := range s.plan(record.Extract).Done.Behaviours {
		graphs[behaviour.SectionID] = behaviour.Subgraph
	}
	index := []graphEntry{}
	for _, document := range s.spec.Documents {
		entry := graphEntry{Title: document.Title, Source: document.URL}
		for _, section := range document.Sections {
			if graph := graphs[section.ID]; !graph.Empty() {
				link := graphLink{section.ID, section.Heading, extract.GraphFile(section.ID)}
				if err := store.WriteFile(s.dir.Path(link.File), []byte(extract.Mermaid(graph))); err != nil {
					return err
				}
				entry.Subgraphs = append(entry.Subgraphs, link)
			}
		}
		if len(entry.Subgraphs) > 0 {
			index = append(index, entry)
		}
	}
	return store.Write(s.dir.Path(store.GraphsFile), index)
}
