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

// CIDR is an IPv4 range.
type CIDR struct{ netip.Prefix }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *CIDR) UnmarshalText(text []byte) error {
	prefix, err := netip.ParsePrefix(string(text))
	switch {
	case err != nil || !prefix.Addr().Is4():
		return errors.New("it must be an IPv4 range such as 10.0.0.0/16, or end in /32 for one address")
	case prefix != prefix.Masked():
		return fmt.Errorf("it has host bits set; the range that holds it is %s", prefix.Masked())
	}
	c.Prefix = prefix
	return nil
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
		return errors.New("a taint is key=value:Effect or key:Effect, with the effect NoSchedule, PreferNoSchedule or NoExecute")
	}
	*t = Taint{key, val, effect}
	return nil
}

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
		return errors.New("EKS takes a count from 1 to 100, or a share from 1% to 100%")
	}
	*u = Unavailable{amount, percent}
	return nil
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
		return errors.New("it must be a span of a second or more, such as 90s or 15m")
	}
	d.Duration = parsed
	return nil
}

// Gate is an object that the deploy script waits for.
type Gate struct{ Kind, Name, Condition string }

// UnmarshalText implements encoding.TextUnmarshaler.
func (g *Gate) UnmarshalText(text []byte) error {
	object, condition, _ := strings.Cut(string(text), "=")
	kind, name, _ := strings.Cut(object, "/")
	if kind == "" || name == "" || strings.HasPrefix(kind, "-") || strings.ContainsAny(string(text), " \t\r\n") || strings.Contains(name, "/") {
		return errors.New("a gate is kind/name, such as deployment/api, or kind/name=Condition")
	}
	*g = Gate{strings.ToLower(kind), name, condition}
	return nil
}

func (g Gate) String() string { return strings.TrimSuffix(g.Kind+"/"+g.Name+"="+g.Condition, "=") }
