package tui

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"speca/internal/finding"
	"speca/internal/ink"
	"speca/internal/plain"
)

// Listing is what the browser shows, and what it may do.
type Listing struct {
	Audit *finding.Audit
	// Filter is in the filter language; the user can change it.
	Filter string
	// Notice is shown throughout, such as that the audit is incomplete.
	Notice string
	// Editor is a shell command.
	Editor string
	// Decide stores a decision, and gives the audit as it then stands.
	Decide func(audit *finding.Audit, f finding.Finding, action finding.Action, reason string) (*finding.Audit, error)
}

// Browse shows findings until the user leaves.
func (t Terminal) Browse(ctx context.Context, listing Listing) error {
	_, err := t.program(ctx, newBrowser(listing)).Run()
	return err
}

// Pick lets the user choose a finding. It gives nil if they leave without one.
func (t Terminal) Pick(ctx context.Context, listing Listing) (*finding.Finding, error) {
	b := newBrowser(listing)
	b.picking = true
	_, err := t.program(ctx, b).Run()
	return b.picked, err
}

// browser is a list of findings above the detail of one.
type browser struct {
	Listing
	picking bool
	picked  *finding.Finding

	shown  []finding.Finding
	cursor int
	// top is the first row of the list on the screen, and scroll that of the detail.
	top, scroll int
	detail      []string
	// zoomed gives the whole screen to the detail.
	zoomed, helping bool
	question        *question
	// status stands in the last line until the next key.
	status        string
	width, height int
}

// question is a line of text being asked of the user.
type question struct {
	input textinput.Model
	// typed and cancel may be nil.
	typed  func(text string)
	cancel func()
	// submit leaves the question open if it fails.
	submit func(text string) error
}

func newBrowser(listing Listing) *browser {
	b := &browser{Listing: listing, width: 80, height: 24}
	b.report(b.filter(b.Filter))
	return b
}

func (b *browser) Init() tea.Cmd { return nil }

func (b *browser) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		b.width, b.height = message.Width, message.Height
		b.moveTo(b.cursor)
	case editorClosed:
		b.report(message.err)
		b.moveTo(b.cursor)
	case tea.KeyPressMsg:
		b.status = ""
		switch {
		case message.String() == "ctrl+c":
			command = tea.Quit
		case b.question != nil:
			b.answer(message)
		case b.helping:
			b.helping = false
		default:
			command = b.press(message.String())
		}
	case tea.PasteMsg:
		if b.question != nil {
			b.answer(message)
		}
	}
	b.scroll = max(min(b.scroll, len(b.detail)-b.detailHeight()), 0)
	return b, command
}

type editorClosed struct{ err error }

func (b *browser) press(key string) tea.Cmd {
	switch key {
	case "q":
		return tea.Quit
	case "?":
		b.helping = true
	case "/":
		b.askFilter()
	case "esc":
		if !b.zoomed {
			b.report(b.filter(""))
		}
		b.zoomed = false
	case "down", "j":
		b.step(1)
	case "up", "k":
		b.step(-1)
	case "right", "n":
		b.moveTo(b.cursor + 1)
	case "left", "p":
		b.moveTo(b.cursor - 1)
	case "pgdown":
		b.step(b.pageHeight())
	case "pgup":
		b.step(-b.pageHeight())
	case "home", "g":
		b.step(-len(b.shown) - len(b.detail))
	case "end", "G":
		b.step(len(b.shown) + len(b.detail))
	case "space":
		b.scroll += max(b.detailHeight()-2, 1)
	case "b":
		b.scroll -= max(b.detailHeight()-2, 1)
	default:
		if len(b.shown) > 0 {
			return b.act(key, b.shown[b.cursor])
		}
	}
	return nil
}

// act handles the keys that concern the finding under the cursor.
func (b *browser) act(key string, f finding.Finding) tea.Cmd {
	switch {
	case key == "enter" && b.picking:
		b.picked = &f
		return tea.Quit
	case key == "enter":
		b.zoomed = !b.zoomed
	case key == "e":
		editor, err := editorCommand(b.Editor, f)
		if b.report(err); err == nil {
			return tea.ExecProcess(editor, func(err error) tea.Msg { return editorClosed{err} })
		}
	case b.picking:
	case key == "a":
		b.ask("Accept, with a note if you like: ", "", func(note string) error { return b.decide(f, finding.Accept, note) })
	case key == "d":
		b.ask("Dismiss, because: ", "", func(reason string) error { return b.decide(f, finding.Dismiss, reason) })
	case key == "u" && (f.Decision != nil || f.Lapsed != nil):
		b.report(b.decide(f, finding.Reopen, ""))
	}
	return nil
}

// step moves through the list, or through the detail when that fills the screen.
func (b *browser) step(rows int) {
	if b.zoomed {
		b.scroll += rows
	} else {
		b.moveTo(b.cursor + rows)
	}
}

func (b *browser) moveTo(row int) {
	b.cursor = max(min(row, len(b.shown)-1), 0)
	b.top = max(min(b.top, b.cursor, len(b.shown)-b.listHeight()), b.cursor-b.listHeight()+1, 0)
	b.scroll, b.detail = 0, nil
	if len(b.shown) > 0 {
		f := b.shown[b.cursor]
		b.detail = detail(f, b.Audit.Ref(f), b.width-2)
	}
}

// filter applies a filter, and keeps the cursor on its finding if that is still shown.
func (b *browser) filter(source string) error {
	match, err := finding.ParseFilter(source)
	if err != nil {
		return err
	}
	before := b.shown
	b.Filter, b.shown = source, b.Audit.Select(match)
	row := 0
	if len(before) > 0 {
		was := before[b.cursor]
		row = slices.IndexFunc(b.shown, func(f finding.Finding) bool { return f.Candidate == was.Candidate })
	}
	b.moveTo(row)
	return nil
}

func (b *browser) decide(f finding.Finding, action finding.Action, reason string) error {
	audit, err := b.Decide(b.Audit, f, action, reason)
	if err != nil {
		return err
	}
	row := b.cursor
	b.Audit = audit
	if err := b.filter(b.Filter); err != nil {
		return err
	}
	if action == finding.Dismiss {
		b.moveTo(row) // it has gone to the end of the list, and the next has taken its place
	}
	b.status = ink.Green.On(plain.Line(f.ID) + " " + action.Past())
	return nil
}

func (b *browser) askFilter() {
	before := b.Filter
	b.zoomed = false
	b.ask("/", before, b.filter)
	b.question.input.Placeholder = "severity:high,critical AND NOT path:test"
	b.question.typed = func(text string) { _ = b.filter(text) } // half-typed filters are often wrong; Enter says why
	b.question.cancel = func() { b.report(b.filter(before)) }
}

func (b *browser) ask(prompt, text string, submit func(string) error) {
	input := textinput.New()
	input.Prompt = prompt
	styles := textinput.Styles{}
	styles.Focused.Prompt = styles.Focused.Prompt.Bold(true)
	styles.Focused.Placeholder = styles.Focused.Placeholder.Faint(true)
	input.SetStyles(styles)
	input.SetWidth(max(b.width-len(prompt)-3, 1))
	input.SetValue(text)
	input.Focus()
	b.question = &question{input: input, submit: submit}
}

func (b *browser) answer(message tea.Msg) {
	q := b.question
	key, _ := message.(tea.KeyPressMsg)
	switch key.String() {
	case "enter":
		err := q.submit(q.input.Value())
		if b.report(err); err == nil {
			b.question = nil
		}
	case "esc":
		if b.question = nil; q.cancel != nil {
			q.cancel()
		}
	default:
		if q.input, _ = q.input.Update(message); q.typed != nil {
			q.typed(q.input.Value())
		}
	}
}
