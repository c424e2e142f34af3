package schema

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// adviser is a type read from text that can say what to write in place of text that it refused.
type adviser interface{ Advise(refused string) string }

// Account is an AWS account id, read from the source text so that a leading zero survives.
type Account string

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Account) UnmarshalText(text []byte) error {
	if len(text) != 12 || strings.Trim(string(text), "0123456789") != "" {
		return errors.New("an AWS account id is exactly twelve digits")
	}
	*a = Account(text)
	return nil
}

// Advise says what to write in place of a refused id.
func (Account) Advise(string) string {
	return "Write the digits that aws sts get-caller-identity prints, leading zeros included."
}

// CIDR is an IPv4 range.
type CIDR struct{ netip.Prefix }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *CIDR) UnmarshalText(text []byte) error {
	prefix, err := netip.ParsePrefix(string(text))
	switch {
	case err != nil || !prefix.Addr().Is4():
		return errors.New("it is not an IPv4 range, so the plan would fail")
	case prefix != prefix.Masked():
		return errors.New("it has host bits set, so the plan would fail")
	}
	c.Prefix = prefix
	return nil
}

// Advise says what to write in place of a refused range.
func (CIDR) Advise(refused string) string {
	if prefix, err := netip.ParsePrefix(refused); err == nil && prefix.Addr().Is4() {
		return fmt.Sprintf("Write %s, the range that holds it.", prefix.Masked())
	}
	if address, err := netip.ParseAddr(refused); err == nil && address.Is4() {
		return fmt.Sprintf("Add the prefix length; %s/32 is that one address.", address)
	}
	return "Write an address and a prefix length, as in 10.0.0.0/16."
}

// Zones is a count of zones or a list of them; the zero value means neither was given.
type Zones struct {
	Count int
	Names []string
}

// Taint is a node taint, with its effect in Kubernetes' spelling.
type Taint struct{ Key, Value, Effect string }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Taint) UnmarshalText(text []byte) error {
	pair, effect, _ := strings.Cut(string(text), ":")
	key, val, _ := strings.Cut(pair, "=")
	if key == "" || !slices.Contains([]string{"NoSchedule", "PreferNoSchedule", "NoExecute"}, effect) {
		return errors.New("EKS would refuse a taint that lacks a key or a known effect")
	}
	*t = Taint{key, val, effect}
	return nil
}

// Advise says what to write in place of a refused taint.
func (Taint) Advise(string) string {
	return "Write key=value:Effect or key:Effect, with the effect NoSchedule, PreferNoSchedule or NoExecute."
}

// Repels reports whether the taint keeps off the pods that do not tolerate it.
func (t Taint) Repels() bool { return t.Effect != "PreferNoSchedule" }

func (t Taint) String() string {
	return strings.TrimSuffix(t.Key+"="+t.Value, "=") + ":" + t.Effect
}

// Unavailable is a number of nodes, or a share of them.
type Unavailable struct {
	Amount  int
	Percent bool
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (u *Unavailable) UnmarshalText(text []byte) error {
	digits, percent := strings.CutSuffix(string(text), "%")
	amount, err := strconv.Atoi(digits)
	if err != nil || amount < 1 || amount > 100 {
		return errors.New("CreateNodegroup would refuse it, after the control plane is built")
	}
	*u = Unavailable{amount, percent}
	return nil
}

// Advise says what to write in place of a refused amount.
func (Unavailable) Advise(string) string {
	return "Use a count from 1 to 100, or a share from 1% to 100%."
}

func (u Unavailable) String() string {
	if u.Percent {
		return strconv.Itoa(u.Amount) + "%"
	}
	return strconv.Itoa(u.Amount)
}

// Duration is a span such as 15m, or a bare number of seconds as Helm's provider takes it.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	span := string(text)
	if strings.Trim(span, "0123456789") == "" {
		span += "s"
	}
	parsed, err := time.ParseDuration(span)
	if err != nil || parsed < time.Second {
		return errors.New("it is not a span of a second or more")
	}
	d.Duration = parsed
	return nil
}

// Advise says what to write in place of a refused span.
func (Duration) Advise(string) string { return "Write a number and its unit, as in 90s, 15m or 1h." }

// Gate is an object that the deploy script waits for.
type Gate struct{ Kind, Name, Condition string }

// UnmarshalText implements encoding.TextUnmarshaler.
func (g *Gate) UnmarshalText(text []byte) error {
	object, condition, _ := strings.Cut(string(text), "=")
	kind, name, _ := strings.Cut(object, "/")
	if kind == "" || name == "" || strings.HasPrefix(kind, "-") || strings.ContainsAny(string(text), " \t\r\n") || strings.Contains(name, "/") {
		return errors.New("it names no object that kubectl could wait for")
	}
	*g = Gate{strings.ToLower(kind), name, condition}
	return nil
}

// Advise says what to write in place of a refused gate.
func (Gate) Advise(string) string {
	return "Write kind/name, such as deployment/api, or kind/name=Condition."
}

func (g Gate) String() string { return strings.TrimSuffix(g.Kind+"/"+g.Name+"="+g.Condition, "=") }
