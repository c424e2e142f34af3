package builtin

import (
	"fmt"
	"path"
	"slices"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// applicationUser is the customary unprivileged user of minimal images.
const applicationUser = 65532

func application() *model.Builtin {
	return &model.Builtin{
		Summary:     "A hardened Deployment, with a Service, an Ingress and secrets from Vault.",
		PodSecurity: "restricted",
		Prepare: func(e *model.Environment, c *model.Component) {
			var needs []string
			if c.Spec.App.Host != "" {
				needs = slices.Clone(afterIngress)
			}
			if len(c.Spec.App.VaultSecrets) > 0 {
				needs = append(needs, model.Vault)
			}
			for _, name := range needs {
				if needed := e.Builtin(name); needed != nil {
					c.Needs = append(c.Needs, needed)
				}
			}
		},
		Expand: expandApplication,
	}
}

func expandApplication(e *model.Environment, c *model.Component) {
	app, at := c.Spec.App, c.Path.To("app")
	checkApplication(e, c)
	labels := podsOf(c)
	metadata := dict{"labels": value.Merge(labels, nil)}
	container := applicationContainer(e, c)
	pod := dict{
		"automountServiceAccountToken": no,
		"enableServiceLinks":           no,
		"containers":                   list{container},
		"volumes":                      list{dict{"name": text("tmp"), "emptyDir": dict{}}},
		"topologySpreadConstraints":    spreadOut(labels),
	}
	harden(c, pod, container)
	chooseImage(e, c, pod, container)
	injectSecrets(c, metadata, pod)
	c.Manifests = append(c.Manifests, object("apps/v1", "Deployment", c.Namespace, c.Name, dict{"metadata": dict{"labels": labels}, "spec": dict{
		"replicas": number(app.Replicas), "selector": dict{"matchLabels": labels},
		"strategy": dict{"rollingUpdate": dict{"maxUnavailable": number(0)}},
		"template": podTemplate(c, metadata, placed(pod, c.Pool)),
	}}))
	oneAtATime(c, app.Replicas, labels)
	c.RunsPods(catalog.PodSet{Name: c.Name, Replicas: app.Replicas}, c.Pool, c.Path)
	awaitObject(c, "deployment", c.Name, "")

	var ingress list
	if app.Port > 0 {
		// The CNI's policies need the Service's port to be the container's, in number and in name.
		c.Manifests = append(c.Manifests, object("v1", "Service", c.Namespace, c.Name, dict{"metadata": dict{"labels": labels}, "spec": dict{
			"selector": labels, "ports": list{dict{"name": text("http"), "port": number(app.Port)}},
		}}))
		var callers []string
		if exposed, ok := exposeHost(e, c, route{Host: app.Host, At: at.To("host"), Service: c.Name, Port: app.Port}); ok {
			callers = []string{exposed.Namespace}
		}
		ingress = list{admit(app.Port, clientsOf(e, c, callers...))}
	}
	restrictTraffic(e, c, c.Name, labels, ingress, nil)
}

func applicationContainer(e *model.Environment, c *model.Component) dict {
	app, at := c.Spec.App, c.Path.To("app")
	resources := dict{"requests": dict{"cpu": text("100m"), "memory": text("128Mi")}, "limits": dict{"memory": text("512Mi")}}
	if app.Resources != nil { // laid over the defaults, a request could end up above its limit
		resources = e.ExpandMap(app.Resources, at.To("resources"))
	}
	container := dict{"name": text(c.Name), "resources": resources, "volumeMounts": list{mount("tmp", "/tmp")}}
	if app.Port > 0 {
		container["ports"] = list{dict{"name": text("http"), "containerPort": number(app.Port)}}
		probe := dict{"tcpSocket": dict{"port": text("http")}}
		if app.Health != "" {
			probe = dict{"httpGet": dict{"path": text(app.Health), "port": text("http")}, "timeoutSeconds": number(3)}
		}
		container["startupProbe"] = value.Merge(probe, dict{"periodSeconds": number(5), "failureThreshold": number(60)})
		container["readinessProbe"] = probe
		container["livenessProbe"] = value.Merge(probe, dict{"failureThreshold": number(6)})
		if e.Kubernetes >= sleepActionSince {
			// Requests still arrive for a moment after a pod is told to stop.
			container.Set("lifecycle.preStop.sleep.seconds", number(5))
		}
	}
	var env list
	for _, name := range value.Keys(app.Env) {
		env = append(env, envVar(name, e.Expand(text(app.Env[name]), at.To("env", name))))
	}
	return withEnv(e, c, container, env...)
}

const sleepActionSince catalog.Minor = 30

// harden meets the restricted level. With a looser pod_security, the image keeps its own user and a writable root.
func harden(c *model.Component, pod, container dict) {
	if c.PodSecurity != "restricted" {
		pod["securityContext"] = dict{"seccompProfile": defaultSeccomp()}
		container["securityContext"] = dict{"allowPrivilegeEscalation": no}
		return
	}
	pod["securityContext"], container["securityContext"] = restrictedPod(applicationUser, applicationUser), readOnlyContainer()
	if port := c.Spec.App.Port; port > 0 && port < 1024 {
		pod.Set("securityContext.sysctls", list{dict{"name": text("net.ipv4.ip_unprivileged_port_start"), "value": text("0")}})
	}
}

func chooseImage(e *model.Environment, c *model.Component, pod, container dict) {
	app, at := c.Spec.App, c.Path.To("app")
	if app.Registry == "" {
		container["image"] = text(e.ExpandText(app.Image, at.To("image")))
		return
	}
	registry := e.RegistryNamed(app.Registry, at.To("registry"))
	if registry == nil {
		return
	}
	container["image"] = text(registry.URL + ":" + app.Tag)
	if registry.Spec.Mutable {
		container["imagePullPolicy"] = text("Always")
	}
	c.Image = &model.Image{Registry: registry, Tag: app.Tag}
	if app.Build != "" {
		architecture := architectureOf(poolsFor(e, c.Pool))
		c.Image.Build, c.Image.Platform = path.Clean(app.Build), "linux/"+architecture
		pod["nodeSelector"] = dict{"kubernetes.io/arch": text(architecture)}
	}
}

// architectureOf is arm64 only if every pool is.
func architectureOf(pools []*model.Pool) string {
	for _, pool := range pools {
		if slices.ContainsFunc(pool.Types, func(t *catalog.InstanceType) bool { return t.Arch != catalog.ARM }) {
			return "amd64"
		}
	}
	return "arm64"
}

// injectSecrets has Vault's agent write each secret to /vault/secrets/<path>.json.
// The deploy script makes the role, and the Secret that holds Vault's authority.
func injectSecrets(c *model.Component, metadata, pod dict) {
	c.VaultSecrets = slices.Compact(slices.Sorted(slices.Values(c.Spec.App.VaultSecrets)))
	if len(c.VaultSecrets) == 0 {
		return
	}
	const prefix, token = "vault.hashicorp.com/", "vault-token"
	annotations := dict{
		vaultInject:           text("true"),
		prefix + "role":       text("eksgen-" + c.Name),
		prefix + "tls-secret": text("vault-ca"),
		prefix + "ca-cert":    text(vaultTLSDir + "/ca.crt"),
		prefix + "agent-service-account-token-volume-name": text(token),
	}
	for i, secret := range c.VaultSecrets {
		stored := "secret/data/" + secret
		annotations[fmt.Sprintf("%s-secret-%d", vaultInject, i)] = text(stored)
		annotations[fmt.Sprintf("%s-file-%d", vaultInject, i)] = text(secret + ".json")
		annotations[fmt.Sprintf("%s-template-%d", vaultInject, i)] = text(`{{ with secret "` + stored + `" }}{{ .Data.data | toJSON }}{{ end }}`)
	}
	metadata["annotations"] = annotations
	metadata["labels"].(dict)[vaultInject] = text("true")
	pod["volumes"] = append(pod["volumes"].(list), tokenVolume(token, "vault", "token", 3600))
}
