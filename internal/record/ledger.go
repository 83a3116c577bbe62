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
	for _, item := range r.Behaviours {
		if to := destination(item.Key); to != nil {
			to.Behaviours = append(to.Behaviours, item)
		}
	}
	for _, item := range r.Properties {
		if to := destination(item.Key); to != nil {
			to.Properties = append(to.Properties, item)
		}
	}
	for _, item := range r.SetAside {
		if to := destination(item.Key); to != nil {
			to.SetAside = append(to.SetAside, item)
		}
	}
	for _, item := range r.Resolutions {
		if to := destination(item.PropertyID); to != nil {
			to.Resolutions = append(to.Resolutions, item)
		}
	}
	for _, item := range r.Placements {
		if to := destination(item.Key); to != nil {
			to.Placements = append(to.Placements, item)
		}
	}
	for _, item := range r.Audits {
		if to := destination(item.Key); to != nil {
			to.Audits = append(to.Audits, item)
		}
	}
	for _, item := range r.Surveys {
		if to := destination(item.Key); to != nil {
			to.Surveys = append(to.Surveys, item)
		}
	}
	for _, item := range r.Challenges {
		if to := destination(item.Key); to != nil {
			to.Challenges = append(to.Challenges, item)
		}
	}
	for _, item := range r.Reviews {
		if to := destination(item.Key); to != nil {
			to.Reviews = append(to.Reviews, item)
		}
	}
}
