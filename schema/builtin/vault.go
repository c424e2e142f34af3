package builtin

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// The deploy script relies on the Secret's name.
const (
	vaultPort, vaultClusterPort = 8200, 8201
	vaultInjectorPort           = 8080
	vaultTLSSecret              = "vault-tls"
	vaultTLSDir                 = "/vault/tls"
	// vaultInject is the annotation that asks for the agent, and the label that sends a pod to the injector.
	vaultInject = "vault.hashicorp.com/agent-inject"
)

type vaultSettings struct {
	Replicas int `yaml:"replicas" default:"3" min:"1" max:"9" doc:"The number of servers, each on its own node."`
	DiskGB   int `yaml:"disk_gb" default:"10" min:"1" max:"65536" doc:"Each server's volume, in GiB. It is fixed once installed."`
}

func vault() *model.Builtin {
	return &model.Builtin{
		Name:           model.Vault,
		Summary:        "HashiCorp Vault with Raft storage, TLS, KMS auto-unseal and the agent injector.",
		Namespace:      "vault",
		ServiceAccount: "vault",
		PodSecurity:    "restricted",
		Requires:       []string{certManagerName},
		Addons:         []string{catalog.EBSDriver},
		Settings:       reflect.TypeFor[vaultSettings](),
		Single:         dict{"replicas": number(1)},
		Prepare: func(e *model.Environment, c *model.Component) {
			c.Identity.Allow(model.Allow("Unseal", "kms:Encrypt", "kms:Decrypt", "kms:DescribeKey").OnValue(e.Key(model.VaultKey).ARN))
			e.Network.Calls("kms")
		},
		Expand: expandVault,
	}
}

func expandVault(e *model.Environment, c *model.Component) {
	settings := model.SettingsOf[vaultSettings](c)
	replicas := replicasAt(c, "server.ha.replicas", settings.Replicas)
	injectors := min(replicas, 2)
	checkQuorum(e, c.Path.To("settings", "replicas"), replicas, "Vault servers")
	for _, key := range []string{"fullnameOverride", "nameOverride", "global.namespace"} {
		if c.Values.Get(key) != nil {
			e.Source.Error("conflicting-keys", c.Path.To("values").To(strings.Split(key, ".")...),
				"Vault's certificate, network policies and deploy step depend on the names that "+key+" would change.", "Remove it.")
		}
	}

	// No server is Ready until the deploy script has initialised Vault.
	c.Chart.NoWait, c.Chart.HoldsData = true, true
	c.Chart.Notes = append(c.Chart.Notes,
		"Vault reads a renewed certificate only on SIGHUP. The liveness probe sends one daily, and never fails.",
		"The webhook refuses a pod rather than start it without its secrets, so it sees only pods with its label.",
		"The injector's own anti-affinity would leave a rolling update no node to start on.")
	c.Chart.Values = dict{
		"global":   dict{"tlsDisable": no},
		"server":   vaultServer(e, c, replicas, settings.DiskGB),
		"injector": vaultInjector(injectors),
	}
	for _, key := range []string{"server.volumes", "server.volumeMounts"} {
		extendList(c, key, c.Chart.Values.Get(key).(list))
	}
	serverPods := chartPods("vault", "server.", "server.ha.replicas", replicas)
	serverPods.OnePerNode, serverPods.Stateful = true, true
	c.PodSets = []catalog.PodSet{serverPods, chartPods("vault-agent-injector", "injector.", "injector.replicas", injectors)}
	c.Manifests = vaultCertificates(c)

	servers := podsNamed("vault")
	injected := dict{"namespaceSelector": dict{}, "podSelector": dict{"matchLabels": dict{vaultInject: text("true")}}}
	closeNamespace(e, c)
	restrictTraffic(e, c, "vault", servers,
		list{admit(vaultPort, clientsOf(e, c), injected), admit(vaultClusterPort, podsLabelled(servers))},
		reachAs(c, vaultPort, vaultClusterPort))
	c.Objects.Notes = append(c.Objects.Notes, webhookNote)
	restrictTraffic(e, c, "vault-agent-injector", podsNamed("vault-agent-injector"), list{admit(vaultInjectorPort)}, reach(httpsPort))

	awaitObject(c, "statefulset", "vault", "")
	if !turnedOff(c, "injector.enabled") {
		awaitObject(c, "deployment", "vault-agent-injector", "")
	}
}

func vaultServer(e *model.Environment, c *model.Component, replicas, diskGB int) dict {
	// The chart's own budget allows no disruption below three servers.
	budget := dict{"enabled": value.Bool(replicas > 1), "maxUnavailable": number(1)}
	server := dict{
		"serviceAccount":          serviceAccountValues(c),
		"annotations":             identityPodAnnotations(c),
		"includeConfigAnnotation": yes,
		"resources":               requests("100m", "256Mi"),
		"dataStorage":             dict{"size": text(fmt.Sprintf("%dGi", diskGB)), "storageClass": text(model.StorageClass)},
		// Servers find each other through the headless Service, so this one can leave out the sealed.
		"service": dict{"publishNotReadyAddresses": no},
		"ha": dict{
			"enabled": yes, "replicas": number(replicas), "disruptionBudget": budget,
			// The default is the pod's address, which the certificate does not hold.
			"apiAddr": text(fmt.Sprintf("https://$(VAULT_K8S_POD_NAME).vault-internal.%s.svc:%d", c.Namespace, vaultPort)),
			"raft":    dict{"enabled": yes, "setNodeId": yes, "config": vaultConfig(e, replicas)},
		},
		"extraEnvironmentVars": dict{
			"AWS_REGION":               text(e.Region.Name),
			"VAULT_AWSKMS_SEAL_KEY_ID": e.Key(model.VaultKey).ARN,
			"VAULT_CACERT":             text(vaultTLSDir + "/ca.crt"),
		},
		"volumes":                   list{secretVolume("tls", vaultTLSSecret)},
		"volumeMounts":              list{readOnlyMount("tls", vaultTLSDir)},
		"statefulSet":               dict{"securityContext": vaultSecurityContexts()},
		"topologySpreadConstraints": spreadOverZones(podsNamed("vault")),
		"livenessProbe": dict{
			"enabled": yes, "initialDelaySeconds": number(3600), "periodSeconds": number(86400),
			"execCommand": texts("/bin/sh", "-c", "kill -HUP $(pidof vault) || true"),
		},
	}
	if c.Identity.Mode == schema.StaticKeys {
		var keys list
		for _, name := range []string{accessKeyID, secretAccessKey} {
			keys = append(keys, dict{"envName": text(name), "secretName": text(c.Identity.Secret), "secretKey": text(name)})
		}
		server["extraSecretEnvironmentVars"] = keys
	}
	return server
}

func vaultSecurityContexts() dict {
	return dict{"pod": restrictedPod(100, 1000), "container": restrictedContainer()}
}

func vaultConfig(e *model.Environment, replicas int) text {
	// With the first three to ask, any server can join, and growing beyond three restarts none.
	var joins strings.Builder
	for i := range min(replicas, 3) {
		fmt.Fprintf(&joins, `
  retry_join {
    leader_api_addr     = "https://vault-%d.vault-internal:%d"
    leader_ca_cert_file = "%s/ca.crt"
  }`, i, vaultPort, vaultTLSDir)
	}
	return text(fmt.Sprintf(`ui            = true
disable_mlock = true

listener "tcp" {
  address         = "[::]:%[1]d"
  cluster_address = "[::]:%[2]d"
  tls_cert_file   = "%[3]s/tls.crt"
  tls_key_file    = "%[3]s/tls.key"
}

storage "raft" {
  path = "/vault/data"%[4]s
}

seal "awskms" {
  region = "%[5]s"
}

service_registration "kubernetes" {}
`, vaultPort, vaultClusterPort, vaultTLSDir, joins.String(), e.Region.Name))
}

func vaultInjector(replicas int) dict {
	injector := dict{
		"replicas":                  number(replicas),
		"resources":                 requests("50m", "64Mi"),
		"securityContext":           vaultSecurityContexts(),
		"agentDefaults":             dict{"cpuRequest": text("25m")},
		"affinity":                  text(""),
		"topologySpreadConstraints": spreadOut(podsNamed("vault-agent-injector")),
		"webhook":                   dict{"failurePolicy": text("Fail"), "objectSelector": text("matchLabels:\n  " + vaultInject + ": \"true\"\n")},
	}
	if replicas > 1 {
		injector["podDisruptionBudget"] = dict{"maxUnavailable": number(1)}
	}
	return injector
}

// vaultCertificates are a private authority and the servers' certificate.
func vaultCertificates(c *model.Component) []dict {
	const authority = "vault-authority"
	certManager := func(kind, name string, spec dict) dict {
		return object("cert-manager.io/v1", kind, c.Namespace, name, dict{"spec": spec})
	}
	key := func(rotation string) dict {
		return dict{"algorithm": text("ECDSA"), "size": number(256), "rotationPolicy": text(rotation)}
	}
	names := []string{"localhost"}
	for _, service := range []string{"vault", "vault-active", "*.vault-internal"} {
		names = append(names, service, service+"."+c.Namespace+".svc", service+"."+c.Namespace+".svc.cluster.local")
	}
	return []dict{
		certManager("Issuer", "vault-self-signed", dict{"selfSigned": dict{}}),
		// Its key is kept, so that the copies in the applications' namespaces still verify after a renewal.
		certManager("Certificate", authority, dict{
			"isCA": yes, "commonName": text(authority), "secretName": text(authority), "duration": text("87600h"),
			"privateKey": key("Never"), "issuerRef": dict{"name": text("vault-self-signed")},
		}),
		certManager("Issuer", authority, dict{"ca": dict{"secretName": text(authority)}}),
		certManager("Certificate", vaultTLSSecret, dict{
			"commonName": text("vault"), "dnsNames": texts(names...), "ipAddresses": texts("127.0.0.1"),
			"secretName": text(vaultTLSSecret), "duration": text("8760h"),
			"privateKey": key("Always"), "issuerRef": dict{"name": text(authority)},
		}),
	}
}
