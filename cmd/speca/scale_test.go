package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"speca/internal/bench/fake"
)

// BenchmarkPhase03 measures the process that runs phase 03, from start to exit,
// against a model that takes a fixed time a call. Run it with -benchtime 1x.
func BenchmarkPhase03(b *testing.B) {
	for _, size := range []struct {
		properties, inFlight int
		latency              time.Duration
	}{{1000, 8, time.Second}, {1000, 64, time.Second}, {10000, 64, time.Second}, {20000, 1000, 10 * time.Second}} {
		b.Run(fmt.Sprintf("properties=%d/in-flight=%d", size.properties, size.inFlight), func(b *testing.B) {
			r := newRig(b, size.properties, func(request fake.Request) fake.Reply {
				reply := fake.Respond(request)
				if strings.HasPrefix(request.System, "# Task: prove") || strings.HasPrefix(request.System, "# Task: challenge") {
					reply.Latency = size.latency
				}
				return reply
			})
			for b.Loop() {
				if err := os.RemoveAll(r.home + "/outputs"); err != nil {
					b.Fatal(err)
				}
				r.must(r.audit("--target", "02c", "--effort", "quick"))
				before, began := r.model.Stats(), time.Now()
				command := r.audit("--phase", "03", "--effort", "quick", "--max-concurrent", fmt.Sprint(size.inFlight))
				peak := r.peakMB(command)
				wall, after, process := time.Since(began), r.model.Stats(), command.ProcessState

				n := float64(size.properties)
				// Each proof's challenge has to wait for it, so there are at least two rounds.
				rounds := max(2, math.Ceil(float64(after.Requests-before.Requests)/float64(size.inFlight)))
				priced := func(s fake.Stats) float64 {
					return float64(s.InputBytes) + 1.25*float64(s.CacheWriteBytes) + 0.1*float64(s.CacheReadBytes)
				}
				b.ReportMetric((process.UserTime()+process.SystemTime()).Seconds()*1000/n, "cpu-ms/property")
				b.ReportMetric(peak, "peak-MB")
				b.ReportMetric(wall.Seconds()/(rounds*size.latency.Seconds()), "wall/ideal")
				b.ReportMetric((priced(after)-priced(before))/1000/n, "KB/property")
				b.ReportMetric(float64(after.Peak), "peak-in-flight")
			}
		})
	}
}

// peakMB runs a command and watches its resident memory, on Linux. The figure
// that comes with its exit would count this process, which it was forked from.
func (r *rig) peakMB(command *exec.Cmd) float64 {
	if err := command.Start(); err != nil {
		r.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	var kilobytes float64
	for {
		select {
		case err := <-ended:
			if err != nil {
				r.Fatalf("%v\n%s", err, command.Stderr)
			}
			return kilobytes / 1024
		case <-time.After(5 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			_, _ = fmt.Sscan(peak, &kilobytes) // a process that has ended keeps its last figure
		}
	}
}
