package main

import (
	"bytes"
	"fmt"
	"math/rand"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"speca/internal/bench/fake"
	"speca/internal/fixture"
	"speca/internal/pipeline"
)

// rig is a generated project, a stand-in model and a home to run speca in.
type rig struct {
	testing.TB
	repo, spec, home, url string
	model                 *fake.Server
}

func newRig(tb testing.TB, requirements int, respond func(fake.Request) fake.Reply) *rig {
	r := &rig{TB: tb, home: tb.TempDir(), model: fake.NewServer(respond)}
	var err error
	if r.repo, r.spec, err = fake.WriteProject(tb.TempDir(), requirements); err != nil {
		tb.Fatal(err)
	}
	server := httptest.NewServer(r.model)
	tb.Cleanup(server.Close)
	r.url = server.URL
	return r
}

// audit prepares `speca audit` with a clean environment.
func (r *rig) audit(args ...string) *exec.Cmd {
	command := exec.Command("speca", append([]string{"audit", r.repo, "--spec", r.spec, "--runtime", "anthropic", "--budget", "1e6"}, args...)...)
	command.Dir, command.Stderr = r.home, &bytes.Buffer{}
	command.Env = []string{
		"HOME=" + r.home, "PATH=" + os.Getenv("PATH"), "SPECA_CLAUDE=" + r.home + "/no-claude",
		"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=" + r.url,
	}
	return command
}

func (r *rig) must(command *exec.Cmd) {
	r.Helper()
	if err := command.Run(); err != nil {
		r.Fatalf("%v\n%s", err, command.Stderr)
	}
}

// records lists what stands, without the names of the tasks, which splitting changes.
func (r *rig) records() []string {
	all, err := pipeline.Load(r.Context(), filepath.Join(r.home, "outputs"), r.TempDir())
	if err != nil {
		r.Fatal(err)
	}
	for i := range all[0].Audits {
		all[0].Audits[i].Task = ""
	}
	return fixture.Lines(all[0].Records)
}

func TestFaultsAndKillsEndWithTheRecordsOfACleanRun(t *testing.T) {
	const requirements = 300
	clean := newRig(t, requirements, fake.Respond)
	clean.must(clean.audit())
	want := clean.records()

	for seed := range 3 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			// The request that brings the countdown to zero has the process killed a moment later.
			var countdown atomic.Int64
			due := make(chan struct{}, 1)
			faulty := fake.Faulty(uint64(seed), 0.2, fake.Respond)
			r := newRig(t, requirements, func(request fake.Request) fake.Reply {
				if countdown.Add(-1) == 0 {
					due <- struct{}{}
				}
				return faulty(request)
			})
			random := rand.New(rand.NewSource(int64(seed)))
			for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, syscall.SIGKILL, syscall.SIGKILL} {
				countdown.Store(1 + random.Int63n(8))
				r.interrupt(due, signal, time.Duration(random.Intn(20))*time.Millisecond)
			}
			for attempt := 0; ; attempt++ {
				command := r.audit()
				if code := exitCode(command.Run()); code == 0 {
					break
				} else if code != 4 || attempt == 10 {
					t.Fatalf("exit code %d\n%s", code, command.Stderr)
				}
			}
			if got := r.records(); !slices.Equal(got, want) || r.model.Stats().Faults == 0 {
				t.Errorf("after %d faults, the %d records differ from the %d of a clean run", r.model.Stats().Faults, len(got), len(want))
			}
		})
	}
}

// interrupt runs an audit, and signals it shortly after that is due.
func (r *rig) interrupt(due <-chan struct{}, signal syscall.Signal, delay time.Duration) {
	command := r.audit()
	if err := command.Start(); err != nil {
		r.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	select {
	case <-due:
		time.Sleep(delay)
		_ = command.Process.Signal(signal) // it may have just ended
		if code := exitCode(<-ended); signal == syscall.SIGINT && code != 130 && code != 0 && code != 4 {
			r.Errorf("an interrupt gave exit code %d", code)
		}
	case <-ended:
	}
}

func TestFailuresThatStopARun(t *testing.T) {
	for fault, want := range map[fake.Failure]int{fake.BadKey: 1, fake.BadRequest: 65, fake.Refusal: 4} {
		r := newRig(t, 1000, func(request fake.Request) fake.Reply {
			if len(request.Tools) > 0 {
				return fake.Reply{Fault: fault}
			}
			return fake.Respond(request)
		})
		command := r.audit("--effort", "quick")
		if code := exitCode(command.Run()); code != want {
			t.Errorf("%s: exit code %d, want %d\n%s", fault, code, want, command.Stderr)
		}
	}
}
