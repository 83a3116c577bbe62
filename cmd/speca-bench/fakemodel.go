package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"speca/internal/bench/fake"
)

type fakeModel struct {
	addr      string
	latency   time.Duration
	faultRate float64
	seed      uint64
	toolTurns int
}

func (a *app) fakeModelCommand() *cobra.Command {
	var m fakeModel
	command := &cobra.Command{
		Use:   "fake-model",
		Short: "Serve a stand-in model that answers any task and judges nothing",
		Long:  "Serve a stand-in model over every provider's protocol, and print its address.\nGET /stats gives its counts of requests and bytes.",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return m.serve(command.Context(), a) },
	}
	flags := command.Flags()
	flags.StringVar(&m.addr, "addr", "127.0.0.1:0", "`address` to listen on; port 0 picks a free one")
	flags.DurationVar(&m.latency, "latency", 0, "time that each reply takes")
	flags.Float64Var(&m.faultRate, "fault-rate", 0, "share of replies that fail, from 0 to 1")
	flags.Uint64Var(&m.seed, "seed", 1, "seed that picks the faults")
	flags.IntVar(&m.toolTurns, "tool-turns", 0, "replies that call the search tool before each answer")
	return command
}

func (m fakeModel) serve(ctx context.Context, a *app) error {
	if !(m.faultRate >= 0 && m.faultRate <= 1) {
		return errors.New("--fault-rate must be from 0 to 1")
	}
	listener, err := net.Listen("tcp", m.addr)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "http://%s\n", listener.Addr())
	respond := m.respond
	if m.faultRate > 0 {
		respond = fake.Faulty(m.seed, m.faultRate, respond)
	}
	server := &http.Server{Handler: fake.NewServer(respond), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (m fakeModel) respond(request fake.Request) (reply fake.Reply) {
	search := slices.IndexFunc(request.Tools, func(name string) bool { return strings.HasSuffix(name, "search") })
	if search >= 0 && request.Turn < m.toolTurns {
		reply.Calls = []fake.Call{{Name: request.Tools[search], Arguments: `{"pattern":"return","path":"","regex":false}`}}
	} else {
		reply = fake.Respond(request)
	}
	reply.Latency = m.latency
	return reply
}
