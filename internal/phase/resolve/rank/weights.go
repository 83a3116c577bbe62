package rank

import "math"

// The figures that the ranking depends on. docs/ranking.md says what each is for.

// The pieces of a query; the statement itself weighs 1.
const (
	definedWeight    = 2
	leadInWeight     = 0.4
	neighboursWeight = 0.4
	headingWeight    = 0.3
	parentsWeight    = 0.2
	// The neighbours of a statement are so many bytes before and after it.
	bytesBefore, bytesAfter = 400, 200
)

// The terms of a piece; a lone word weighs 1.
const (
	pairWeight    = 0.7
	compoundPower = 0.4
	rarityPower   = 1.5
	lengthPower   = 0.8
)

// Where a term is found; in the symbol's text it weighs 1.
const (
	nameWeight    = 0.2
	ownerShare    = 0.3
	pathWeight    = 0.6
	bm25K1, bm25B = 0.8, 0.6
)

// What a symbol is, whatever the query.
const (
	declarationFactor = 0.3
	sideFactor        = 0.5
	branchPower       = 0.1
	languagePower     = 0.2
)

// What else points to a symbol.
const (
	citedFactor = 1.5
	// So many leaders pass a share of their score on to their callees.
	leaders, calleeShare = 10, 0.1
)

// sureLead is the lead at which a result is trusted.
const sureLead = 0.25

func pow(x, power float32) float32 { return float32(math.Pow(float64(x), float64(power))) }
