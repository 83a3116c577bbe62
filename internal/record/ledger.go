package record

import "slices"

// Ledger holds the records that still stand, by key.
type Ledger map[string]*Records

// Add enters records, replacing whatever stood under their keys.
func (l Ledger) Add(records Records) {
	fresh := map[string]bool{}
	records.Route(func(key string) *Records {
		if !fresh[key] {
			fresh[key], l[key] = true, &Records{}
		}
		return l[key]
	})
}

// Keys lists the keys of the records, each once.
func (r *Records) Keys() []string {
	var keys []string
	r.Route(func(key string) *Records {
		keys = append(keys, key)
		return nil
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Route appends each record to the Records that destination gives for its key,
// if it gives any. Resolutions have no key of their own and go by their property.
func (r *Records) Route(destination func(key string) *Records) {
	route(r, destination, func(r *Records) *[]Behaviour { return &r.Behaviours }, func(x *Behaviour) string { return x.Key })
	route(r, destination, func(r *Records) *[]Property { return &r.Properties }, func(x *Property) string { return x.Key })
	route(r, destination, func(r *Records) *[]SetAside { return &r.SetAside }, func(x *SetAside) string { return x.Key })
	route(r, destination, func(r *Records) *[]Resolution { return &r.Resolutions }, func(x *Resolution) string { return x.PropertyID })
	route(r, destination, func(r *Records) *[]Placement { return &r.Placements }, func(x *Placement) string { return x.Key })
	route(r, destination, func(r *Records) *[]AuditItem { return &r.Audits }, func(x *AuditItem) string { return x.Key })
	route(r, destination, func(r *Records) *[]Survey { return &r.Surveys }, func(x *Survey) string { return x.Key })
	route(r, destination, func(r *Records) *[]Challenge { return &r.Challenges }, func(x *Challenge) string { return x.Key })
	route(r, destination, func(r *Records) *[]ReviewItem { return &r.Reviews }, func(x *ReviewItem) string { return x.Key })
}

// route does that for one list. Neighbours that go to one place share their memory with the source.
func route[T any](from *Records, destination func(string) *Records, list func(*Records) *[]T, key func(*T) string) {
	items := *list(from)
	var current *Records
	start := 0
	flush := func(end int) {
		if current == nil {
			return
		}
		if to := list(current); len(*to) == 0 {
			*to = items[start:end:end]
		} else {
			*to = append(*to, items[start:end]...)
		}
	}
	for i := range items {
		if to := destination(key(&items[i])); to != current {
			flush(i)
			current, start = to, i
		}
	}
	flush(len(items))
}
