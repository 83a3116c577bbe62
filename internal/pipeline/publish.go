package pipeline

import (
	"slices"

	"speca/internal/phase/extract"
	"speca/internal/record"
	"speca/internal/store"
)

// localRecords is the most records that code puts in one partial, so that none takes much memory.
const localRecords = 500

// publish makes the directory show exactly the records that the plans rest on.
// The others move to stale/, from where they come back if they fit again.
func (s *session) publish() error {
	owner := owners(slices.DeleteFunc(slices.Clone(s.answers), func(a *answer) bool { return !s.counts(a) }))
	shown := map[*answer]*record.Records{}
	for _, a := range s.answers {
		shown[a] = &record.Records{}
	}
	var local []*record.Partial
	for _, phase := range s.phases() {
		done, filled := s.plan(phase).Done, localRecords
		done.Route(func(key string) *record.Records {
			if a := owner[key]; a != nil {
				return shown[a]
			}
			if filled == localRecords {
				local, filled = append(local, &record.Partial{Metadata: record.Metadata{Phase: phase}}), 0
			}
			filled++
			return &local[len(local)-1].Records
		})
	}
	var names []string
	for _, partial := range local {
		if partial.Metadata.Phase.ReadsCode() {
			partial.Metadata.Tree = s.treeDigest
		}
		file, err := s.dir.Add(*partial)
		if err != nil {
			return err
		}
		names = append(names, file.Name)
	}
	for _, a := range s.answers {
		if err := s.dir.Show(&a.File, *shown[a], shown[a].Len() == a.Len() && !a.moved); err != nil {
			return err
		}
	}
	if err := s.dir.KeepLocal(names); err != nil {
		return err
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
