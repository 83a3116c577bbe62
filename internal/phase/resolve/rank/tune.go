package rank

import "math"

// W is for experiments.
var W = map[string]float32{
	"pair": 0.5, "k1": 1.2, "b": 0.6, "name": 0.7, "owner": 0.3, "path": 0.3, "file": 0.3, "norm": 0.5, "specidf": 0.5,
	"near": 0.4, "heading": 0.3, "section": 0.4, "defined": 2, "abbr": 0, "syn": 0, "other": 0.5, "callers": 0, "callees": 0,
	"size": 0, "cite": 0.3, "qtf": 0.5, "namelen": 0.5, "branch": 0, "same": 1, "idfp": 1, "lead": 0.4, "comments": 1, "strings": 1, "exact": 1, "top": 0.3, "proto": 0.3, "pool": 30, "fan": 0.5,
}

func pow(x, p float32) float32 { return float32(math.Pow(float64(x), float64(p))) }
