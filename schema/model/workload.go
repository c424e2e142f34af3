package model

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// WebIdentityAudience is the audience of the token that an IRSA role trusts.
const WebIdentityAudience = "sts.amazonaws.com"

// Workload is what add-ons and components share. Its namespace and service
// account feed the role's trust, the association and the chart's values alike.
type Workload struct {
	Name           string
	Label          string
	Path           schema.Path
	Namespace      string
	ServiceAccount string
	Identity       Identity
	Pool           *Pool // nil: anywhere
	Pods           []Pods

	keys *schema.Workload
}

// Identity is how a workload gets AWS credentials, and what they allow.
type Identity struct {
	Mode schema.IdentityMode
	// CallsAWS says that eksgen knows the workload fails without credentials.
	CallsAWS bool
	// Role keeps its name across modes. With static keys, the IAM user takes its name and label.
	Role
	// External says that ARN is a role made elsewhere.
	External   bool
	Policies   []string
	Statements []Statement
	// Secret is the Kubernetes Secret into which the deploy script puts static keys.
	Secret string
}

// UsesRole reports whether pods assume a role of their own.
func (i *Identity) UsesRole() bool { return i.Mode == schema.PodIdentity || i.Mode == schema.IRSA }

// Allow adds statements that the workload cannot run without.
func (i *Identity) Allow(statements ...Statement) {
	i.CallsAWS = true
	i.Statements = append(i.Statements, statements...)
}

// ServiceAccountAnnotations are those that the identity needs on its service account.
func (i *Identity) ServiceAccountAnnotations() value.Map {
	if i.Mode == schema.IRSA {
		return value.Map{"eks.amazonaws.com/role-arn": value.Text(i.ARN)}
	}
	return value.Map{}
}

// Pods is a set of like pods as it ends up, for the rules about scheduling and capacity.
type Pods struct {
	catalog.PodSet
	NodeSelector map[string]string
	At           schema.Path // what to point at when they do not fit
}

// Workloads lists the add-ons, then the components.
func (e *Environment) Workloads() []*Workload {
	all := make([]*Workload, 0, len(e.Addons)+len(e.Components))
	for _, addon := range e.Addons {
		all = append(all, &addon.Workload)
	}
	for _, component := range e.Components {
		all = append(all, &component.Workload)
	}
	return all
}

// Uses reports whether any workload has an identity mode.
func (e *Environment) Uses(mode schema.IdentityMode) bool {
	return slices.ContainsFunc(e.Workloads(), func(w *Workload) bool { return w.Identity.Mode == mode })
}

func (e *Environment) newWorkload(at schema.Path, keys *schema.Workload, namespace, serviceAccount string) Workload {
	name := at[len(at)-1]
	return Workload{
		Name: name, Label: Label(name), Path: at, keys: keys,
		Namespace:      cmp.Or(keys.Namespace, namespace),
		ServiceAccount: cmp.Or(keys.ServiceAccount, serviceAccount),
		Pool:           e.PoolNamed(keys.Pool, at.To("pool")),
	}
}

// declareIdentity settles the mode and the names, once it is known whether the workload calls AWS.
func (e *Environment) declareIdentity(w *Workload, usual schema.IdentityMode) {
	id := &w.Identity
	if !id.CallsAWS && w.keys.RoleARN == "" && !w.keys.Permissions.Any() {
		usual = schema.NoIdentity
	}
	id.Mode = cmp.Or(w.keys.Identity, usual)
	id.Role = e.Role(Label("workload_"+w.Name), w.Name)
	if w.keys.RoleARN != "" {
		id.External, id.ARN = true, e.ExpandText(w.keys.RoleARN, w.Path.To("role_arn"))
	}
	if id.Mode == schema.StaticKeys {
		id.ARN = e.IAMARN("user" + e.IAM.Path + id.Name)
		id.Secret = w.Name + "-aws-keys"
	}
}

// grantPermissions adds what the spec asks for to what the workload is known to need.
func (e *Environment) grantPermissions(w *Workload) {
	id, asked, at := &w.Identity, w.keys.Permissions, w.Path.To("permissions")
	for _, entry := range value.Keys(asked.Buckets) {
		if bucket := e.BucketNamed(entry, at.To("buckets", entry)); bucket != nil {
			id.Statements = append(id.Statements, e.BucketStatements(bucket, asked.Buckets[entry] == "write")...)
		}
	}
	id.Policies = distinct(id.Policies, e.expandTexts(asked.Policies, at.To("policies")))
	for i, statement := range asked.Statements {
		id.Statements = append(id.Statements, Statement(e.ExpandMap(statement, at.To("statements").Item(i))))
	}
}

// configure lays the user's values over eksgen's, having placed each set of pods
// on the workload's pool, and records how those pods end up.
func (w *Workload) configure(own, users value.Map, sets []catalog.PodSet) value.Map {
	for _, set := range sets {
		if w.Pool == nil || set.NodeSelectorKey == "" {
			continue
		}
		own.Set(set.NodeSelectorKey, w.Pool.NodeSelector())
		if len(w.Pool.Spec.Taints) > 0 {
			own.Set(set.TolerationsKey, TolerationList(w.Pool.Tolerations()))
		}
	}
	merged := value.Merge(own, users)
	for _, set := range sets {
		pods := Pods{PodSet: set, NodeSelector: map[string]string{}, At: w.Path}
		if count, ok := merged.Get(set.ReplicasKey).(value.Number); ok {
			pods.Replicas, _ = strconv.Atoi(string(count))
		}
		selector, _ := merged.Get(set.NodeSelectorKey).(value.Map)
		for key, label := range selector {
			if text, ok := label.(value.Text); ok {
				pods.NodeSelector[key] = string(text)
			}
		}
		if list, ok := merged.Get(set.TolerationsKey).(value.List); ok {
			pods.Tolerations = parseTolerations(list)
		}
		w.Pods = append(w.Pods, pods)
	}
	return merged
}

// RunsPods records pods that eksgen's own objects describe, on a pool or (nil) anywhere.
func (w *Workload) RunsPods(set catalog.PodSet, pool *Pool, at schema.Path) {
	pods := Pods{PodSet: set, At: at}
	if pool != nil {
		pods.NodeSelector = map[string]string{PoolLabel: pool.Name}
		pods.Tolerations = slices.Concat(set.Tolerations, pool.Tolerations())
	}
	w.Pods = append(w.Pods, pods)
}

// TolerationList spells tolerations as a pod spec does.
func TolerationList(tolerations []catalog.Toleration) value.List {
	list := make(value.List, len(tolerations))
	for i, t := range tolerations {
		fields := value.Map{}
		for key, text := range map[string]string{"key": t.Key, "operator": t.Operator, "value": t.Value, "effect": t.Effect} {
			if text != "" {
				fields[key] = value.Text(text)
			}
		}
		list[i] = fields
	}
	return list
}

func parseTolerations(list value.List) []catalog.Toleration {
	tolerations := make([]catalog.Toleration, len(list))
	for i, item := range list {
		fields, _ := item.(value.Map)
		tolerations[i] = catalog.Toleration{Key: fields.Text("key"), Operator: fields.Text("operator"), Value: fields.Text("value"), Effect: fields.Text("effect")}
	}
	return tolerations
}
