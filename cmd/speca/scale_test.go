package main

import (
	"fmt"
	"math"
	"strings"
	"syscall"
	"testing"
	"time"

	"speca/internal/bench/fake"
)

// BenchmarkPhase03 measures the process that runs phase 03, from start to exit,
// against a model that takes a second a call. Run it with -benchtime 1x.
func BenchmarkPhase03(b *testing.B) {
	const latency = time.Second
	for _, size := range []struct{ properties, inFlight int }{{1000, 8}, {1000, 64}, {10000, 64}, {20000, 1000}} {
		b.Run(fmt.Sprintf("properties=%d/in-flight=%d", size.properties, size.inFlight), func(b *testing.B) {
			r := newRig(b, size.properties, func(request fake.Request) fake.Reply {
				reply := fake.Respond(request)
				if strings.HasPrefix(request.System, "# Task: prove") || strings.HasPrefix(request.System, "# Task: challenge") {
					reply.Latency = latency
				}
				return reply
			})
			r.must(r.audit("--target", "02c", "--effort", "quick"))
			for b.Loop() {
				before, began := r.model.Stats(), time.Now()
				command := r.audit("--phase", "03", "--force", "--effort", "quick", "--max-concurrent", fmt.Sprint(size.inFlight))
				r.must(command)
				wall, after, process := time.Since(began), r.model.Stats(), command.ProcessState

				n := float64(size.properties)
				// Each proof's challenge has to wait for it, so there are at least two rounds.
				rounds := max(2, math.Ceil(float64(after.Requests-before.Requests)/float64(size.inFlight)))
				priced := func(s fake.Stats) float64 {
					return float64(s.InputBytes) + 1.25*float64(s.CacheWriteBytes) + 0.1*float64(s.CacheReadBytes)
				}
				b.ReportMetric((process.UserTime()+process.SystemTime()).Seconds()*1000/n, "cpu-ms/property")
				b.ReportMetric(float64(process.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
				b.ReportMetric(wall.Seconds()/(rounds*latency.Seconds()), "wall/ideal")
				b.ReportMetric((priced(after)-priced(before))/1000/n, "KB/property")
				b.ReportMetric(float64(after.Peak), "peak-in-flight")
			}
		})
	}
}
