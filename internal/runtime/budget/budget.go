// Package budget keeps the spending of concurrent calls under one limit. Each
// request first reserves its worst case, and waits if that does not fit.
package budget

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"speca/internal/task"
)

// money is in billionths of a dollar, so that sums are exact.
type money int64

func fromDollars(usd float64) money { return money(math.Round(min(usd, 1e9) * 1e9)) }
func (m money) dollars() float64    { return float64(m) / 1e9 }

// Budget is the money of one invocation.
type Budget struct {
	mu         sync.Mutex
	left, held money     // held is the part of left that is reserved
	queue      []*waiter // by rank, then by arrival
}

// New returns a budget of usd dollars.
func New(usd float64) *Budget { return &Budget{left: fromDollars(usd)} }

// Left is what has not been spent, reserved or not.
func (b *Budget) Left() float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.left.dollars()
}

// rank orders the calls that wait for money.
type rank int

const (
	started rank = iota
	urgent
	ordinary
)

type waiter struct {
	account *Account
	amount  money
	done    chan error
}

// Account is one call's claim on the budget. It keeps what a request left
// unspent until the next one, so that a new call cannot take it in between.
type Account struct {
	budget *Budget
	rank   rank
	held   money
}

// Open starts the account of a call, which the caller must Close.
func (b *Budget) Open(isUrgent bool) *Account {
	if isUrgent {
		return &Account{budget: b, rank: urgent}
	}
	return &Account{budget: b, rank: ordinary}
}

// Reserve replaces the account's reservation with one of usd dollars, waiting for
// its turn. It gives task.ErrBudget if that does not fit with nothing in flight.
func (a *Account) Reserve(ctx context.Context, usd float64) error {
	b := a.budget
	w := &waiter{account: a, amount: fromDollars(usd), done: make(chan error, 1)}
	b.change(func() {
		a.hold(0)
		place := len(b.queue)
		for place > 0 && b.queue[place-1].account.rank > a.rank {
			place--
		}
		b.queue = slices.Insert(b.queue, place, w)
	})
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		b.change(func() { b.queue = slices.DeleteFunc(b.queue, func(other *waiter) bool { return other == w }) })
		return ctx.Err()
	}
}

// Charge spends usd dollars of the reservation.
func (a *Account) Charge(usd float64) {
	cost := fromDollars(usd)
	a.budget.change(func() {
		a.budget.left -= cost
		a.hold(max(0, a.held-cost))
		a.rank = started
	})
}

// Close gives back what is still reserved.
func (a *Account) Close() { a.budget.change(func() { a.hold(0) }) }

func (a *Account) hold(amount money) {
	a.budget.held += amount - a.held
	a.held = amount
}

// change applies an edit and then serves the queue in order. A waiter that
// can never fit holds up nobody.
func (b *Budget) change(edit func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit()
	blocked := false
	b.queue = slices.DeleteFunc(b.queue, func(w *waiter) bool {
		if blocked || w.amount > b.left {
			return false
		}
		if blocked = w.amount > b.left-b.held; !blocked {
			w.account.hold(w.amount)
			w.done <- nil
		}
		return !blocked
	})
	if b.held > 0 {
		return
	}
	for _, w := range b.queue {
		w.done <- fmt.Errorf("%w: the next request may cost $%.2f, and $%.2f is left", task.ErrBudget, w.amount.dollars(), max(0, b.left).dollars())
	}
	b.queue = nil
}
