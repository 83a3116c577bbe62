package constant

import (
	"math/big"
	"regexp"
	"strings"
	"sync"
)

// Limits that keep an expression from a target cheap to evaluate.
const (
	maxBits       = 4096
	maxExpression = 500
)

// dialect says how to read an expression where it stands.
type dialect struct {
	// lookup gives the value of a name, or nil.
	lookup func(name string) *big.Int
	// declaresType reports whether a name is that of a type, other than a built-in one.
	declaresType func(name string) bool

	caretIsPower bool // otherwise ^ is not evaluated
	tightShift   bool // a shift binds like a product, not more loosely than a sum
	octal        bool // a leading 0 makes a number octal
}

var (
	lexeme  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d[\w']*(\.\d\w*)?|\w+(::\w+)*|\*\*|<<|>>|\S`) })
	literal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+)(?:e(\d{1,3}))?(?:[ui](?:\d+|size)|u?l{0,2}|lu|n)$`)
	})
	thousands   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d{1,3}(,\d{3})+\b`) })
	builtInType = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(u?int\d*(_t|_c)?|U?INT\d+_C|[ui](\d+|size)|u?long|unsigned|short|size_t|bytes?\d*|U\d+)$`)
	})
)

// evaluate computes an integer expression. It gives nil for whatever it is not
// sure of: a unit, a call, a fraction.
func evaluate(expression string, d dialect) *big.Int {
	if len(expression) > maxExpression {
		return nil
	}
	p := parser{lexeme().FindAllString(expression, -1), d}
	if value := p.expression(1); len(p.rest) == 0 {
		return value
	}
	return nil
}

type parser struct {
	rest []string
	dialect
}

// expression reads operands and the operators that bind at least so tightly.
func (p *parser) expression(binding int) *big.Int {
	left := p.operand()
	for left != nil && p.binding(p.peek(0)) >= binding {
		operator := p.next()
		right := p.expression(min(p.binding(operator)+1, p.binding("**"))) // a power groups to the right
		if right == nil {
			return nil
		}
		left = apply(operator, left, right)
	}
	return left
}

func (p *parser) binding(operator string) int {
	switch operator {
	case "<<", ">>", "shl", "shr":
		if p.tightShift {
			return 3
		}
		return 1
	case "+", "-":
		return 2
	case "*", "/", "div":
		return 3
	case "**":
		return 4
	case "^":
		if p.caretIsPower {
			return 4
		}
	}
	return 0
}

// operand reads a number, a name or a group, with any conversions around it.
func (p *parser) operand() *big.Int {
	var value *big.Int
	switch token := p.next(); {
	case token == "":
		return nil
	case token == "(" && p.peek(1) == ")" && p.isType(p.peek(0)): // (uint64_t) 1
		p.rest = p.rest[2:]
		return p.operand()
	case p.isType(token) && p.peek(0) == "(": // uint64(1)
		return p.operand()
	case token == "(":
		if value = p.expression(1); p.next() != ")" {
			return nil
		}
	case '0' <= token[0] && token[0] <= '9':
		value = p.number(token)
	default:
		value = p.lookup(token)
	}
	for (p.peek(0) == "as" || p.peek(0) == ".") && p.isType(p.peek(1)) { // 1 as u64, 1.uint64
		p.rest = p.rest[2:]
	}
	return value
}

func (p *parser) isType(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, "::new"), "::from")
	return name != "" && (builtInType().MatchString(name) || p.declaresType(name))
}

func (p *parser) number(token string) *big.Int {
	parts := literal().FindStringSubmatch(strings.ToLower(strings.NewReplacer("_", "", "'", "").Replace(token)))
	if parts == nil {
		return nil
	}
	base := 0
	if !p.octal && !strings.ContainsAny(parts[1], "xbo") {
		base = 10
	}
	value, _ := new(big.Int).SetString(parts[1], base)
	if exponent, ok := new(big.Int).SetString(parts[2], 10); ok && value != nil {
		return apply("*", value, exponent.Exp(big.NewInt(10), exponent, nil))
	}
	return value
}

func apply(operator string, a, b *big.Int) *big.Int {
	result := new(big.Int)
	small := b.IsUint64() && b.Uint64() <= maxBits
	switch {
	case operator == "+":
		result.Add(a, b)
	case operator == "-":
		result.Sub(a, b)
	case operator == "*":
		result.Mul(a, b)
	case operator == "/" || operator == "div":
		if b.Sign() == 0 {
			return nil
		}
		if _, remainder := result.QuoRem(a, b, new(big.Int)); remainder.Sign() != 0 {
			return nil // languages round differently, or not at all
		}
	case !small:
		return nil
	case operator == "<<" || operator == "shl":
		result.Lsh(a, uint(b.Uint64()))
	case operator == ">>" || operator == "shr":
		result.Rsh(a, uint(b.Uint64()))
	case uint64(a.BitLen())*b.Uint64() > 2*maxBits:
		return nil
	default:
		result.Exp(a, b, nil)
	}
	if result.Sign() < 0 || result.BitLen() > maxBits {
		return nil
	}
	return result
}

func (p *parser) peek(ahead int) string {
	if ahead < len(p.rest) {
		return p.rest[ahead]
	}
	return ""
}

func (p *parser) next() string {
	token := p.peek(0)
	p.rest = p.rest[min(1, len(p.rest)):]
	return token
}
