package builtin

import (
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// The entries of the Secret that holds static keys.
const (
	accessKeyID     = "AWS_ACCESS_KEY_ID"
	secretAccessKey = "AWS_SECRET_ACCESS_KEY"
)

// identityAnnotation is the pod annotation that names the identity.
const identityAnnotation = "eksgen/identity"

// serviceAccountValues are the values with which most charts make their service account.
func serviceAccountValues(c *model.Component) dict {
	values := dict{"create": yes, "name": text(c.ServiceAccount)}
	if annotations := c.Identity.ServiceAccountAnnotations(); len(annotations) > 0 {
		values["annotations"] = annotations
	}
	return values
}

// identityPodAnnotations go on a pod template. Credentials are wired in when a
// pod is created, so a change of mode or role has to change the template.
func identityPodAnnotations(c *model.Component) dict {
	identity := string(c.Identity.Mode)
	if c.Identity.External {
		identity += " " + c.Identity.ARN
	}
	return dict{identityAnnotation: text(identity)}
}

// awsEnv is the env of a container that calls AWS. Pods cannot reach instance metadata, so it names the region.
func awsEnv(e *model.Environment, c *model.Component) list {
	return append(list{envVar("AWS_REGION", text(e.Region.Name))}, staticKeysEnv(c)...)
}

// staticKeysEnv reads static keys from their Secret. It is empty in every other mode.
func staticKeysEnv(c *model.Component) list {
	if c.Identity.Mode != schema.StaticKeys {
		return nil
	}
	return list{
		secretEnvVar(accessKeyID, c.Identity.Secret, accessKeyID),
		secretEnvVar(secretAccessKey, c.Identity.Secret, secretAccessKey),
	}
}

// identityKeys are the dotted paths at which a chart takes the parts of an identity.
type identityKeys struct {
	ServiceAccount string // a map of create, name and annotations
	PodAnnotations string
	Env            string // a list, as in a container; empty where the chart has none
}

// wireIdentity gives a chart's pods the component's service account and credentials, in any mode.
func wireIdentity(e *model.Environment, c *model.Component, keys identityKeys) {
	c.Chart.Values.Set(keys.ServiceAccount, serviceAccountValues(c))
	wireCredentials(e, c, keys)
}

// wireCredentials is the part of wireIdentity that concerns the pods.
func wireCredentials(e *model.Environment, c *model.Component, keys identityKeys) {
	values := c.Chart.Values
	if c.Identity.Mode == schema.NoIdentity {
		return
	}
	values.Set(keys.PodAnnotations, identityPodAnnotations(c))
	if keys.Env != "" {
		env := awsEnv(e, c)
		values.Set(keys.Env, env)
		extendList(c, keys.Env, env)
	}
}
