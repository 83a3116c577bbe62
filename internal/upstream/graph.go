package upstream

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
)

// document is an item of 01a.
type document struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

// behaviour is an item of 01b: a document's graphs or, in the documentation, one section's.
type behaviour struct {
	SourceURL string `json:"source_url"`
	Title     string `json:"title"`
	Graphs    []struct {
		ID          string `json:"id"`
		Name        string `json:"name"`
		MermaidFile string `json:"mermaid_file"`
		Invariants  names  `json:"invariants"`
		Program     struct {
			Edges [][3]string `json:"E"` // from, action, to
		} `json:"program_graph"`
	} `json:"sub_graphs"`

	SectionID string          `json:"spec_section_id"`
	SpecText  string          `json:"spec_text"`
	Subgraph  record.Subgraph `json:"subgraph"`
}

func (r *run) document(d document) *record.Document {
	i := slices.IndexFunc(r.spec.Documents, func(known record.Document) bool { return known.URL == d.URL })
	if i < 0 {
		i = len(r.spec.Documents)
		r.spec.Documents = append(r.spec.Documents, record.Document{Name: path.Base(cmp.Or(d.URL, "specification")), URL: d.URL, Title: d.Title})
	}
	return &r.spec.Documents[i]
}

// addBehaviour makes a section, without statements, for each graph to hang on.
func (r *run) addBehaviour(dir string, b behaviour) {
	doc := r.document(document{b.SourceURL, b.Title})
	add := func(id, heading, text string, graph record.Subgraph) {
		if !slices.ContainsFunc(doc.Sections, func(s record.Section) bool { return s.ID == id }) {
			doc.Sections = append(doc.Sections, record.Section{ID: id, Heading: heading, Text: text})
			r.behaviours = append(r.behaviours, record.Behaviour{SectionID: id, SpecText: text, Subgraph: graph})
		}
	}
	if b.SectionID != "" {
		add(b.SectionID, b.SectionID, b.SpecText, b.Subgraph)
	}
	for _, g := range b.Graphs {
		graph := parseMermaid(readGraph(dir, g.MermaidFile))
		if len(graph.Transitions) == 0 {
			for _, edge := range g.Program.Edges {
				addTransition(&graph, edge[0], edge[2], edge[1])
			}
		}
		if len(graph.Invariants) == 0 {
			graph.Invariants = g.Invariants
		}
		add(record.ID("SEC", b.SourceURL, g.ID, g.Name), cmp.Or(g.Name, g.ID), "", graph)
	}
}

// readGraph finds a diagram inside the output directory, where its name is usually
// relative to some batch's directory. Runs are often shared without their diagrams.
func readGraph(dir, name string) string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return ""
	}
	defer root.Close()
	batches, _ := fs.Glob(root.FS(), "graphs/batch_*") // the pattern is well formed
	for _, base := range append(batches, "graphs", ".") {
		if data, err := root.ReadFile(path.Join(base, strings.TrimPrefix(name, "outputs/"))); err == nil {
			return string(plain.Decode(data))
		}
	}
	return ""
}

// parseMermaid reads the transitions and the invariants of a stateDiagram-v2.
func parseMermaid(text string) (graph record.Subgraph) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "INV-") {
			graph.Invariants = append(graph.Invariants, line)
		} else if from, rest, ok := strings.Cut(line, "-->"); ok {
			to, label, _ := strings.Cut(rest, ":")
			addTransition(&graph, strings.TrimSpace(from), strings.TrimSpace(to), strings.TrimSpace(label))
		}
	}
	return graph
}

func addTransition(graph *record.Subgraph, from, to, label string) {
	for _, state := range []string{from, to} {
		if state != "[*]" && !slices.Contains(graph.States, state) {
			graph.States = append(graph.States, state)
		}
	}
	graph.Transitions = append(graph.Transitions, record.Transition{From: from, To: to, Label: label})
}
