package model

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

const nodeConfigType = "application/node.eks.aws"

// userData is what EKS merges its own bootstrap settings with: TOML for Bottlerocket, MIME multipart for AL2023.
func (e *Environment) userData(p *Pool) string {
	if p.Spec.UserData == "" && len(p.Spec.Kubelet) == 0 {
		return ""
	}
	if p.Bottlerocket() {
		return e.bottlerocketSettings(p)
	}
	text, at := p.Spec.UserData, p.Path.To("user_data")
	if lower := strings.ToLower(text); strings.HasPrefix(lower, "mime-version:") || strings.HasPrefix(lower, "content-type: multipart/") {
		if len(p.Spec.Kubelet) > 0 {
			e.Source.Error("conflicting-keys", p.Path.To("kubelet"), "user_data is a whole MIME document, so kubelet has no place to go.", "Move the settings into a NodeConfig part of user_data.")
		}
		return text
	}
	type part struct{ contentType, body string }
	var parts []part
	if len(p.Spec.Kubelet) > 0 {
		parts = append(parts, part{nodeConfigType, nodeConfig(p.Spec.Kubelet)})
	}
	if text != "" {
		contentType := partType(text)
		if contentType == "" {
			e.Source.Error("invalid-user-data", at, "cloud-init would not know what this user data is, and would skip it.", "Start it with #!/bin/bash or #cloud-config, or make it a NodeConfig.")
		}
		parts = append(parts, part{contentType, text})
	}
	boundary := "BOUNDARY"
	for strings.Contains(text, boundary) {
		boundary += "-" + fmt.Sprint(len(boundary))
	}
	var document strings.Builder
	fmt.Fprintf(&document, "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=%q\n\n", boundary)
	for _, part := range parts {
		fmt.Fprintf(&document, "--%s\nContent-Type: %s\n\n%s\n", boundary, part.contentType, part.body)
	}
	fmt.Fprintf(&document, "--%s--\n", boundary)
	return document.String()
}

func partType(text string) string {
	switch {
	case strings.HasPrefix(text, "#!"):
		return `text/x-shellscript; charset="utf-8"`
	case strings.HasPrefix(text, "#cloud-config"):
		return `text/cloud-config; charset="utf-8"`
	case strings.HasPrefix(text, "#cloud-boothook"):
		return `text/cloud-boothook; charset="utf-8"`
	case strings.Contains(text, "node.eks.aws/"):
		return nodeConfigType
	}
	return ""
}

func nodeConfig(kubelet value.Map) string {
	config := value.Map{"apiVersion": value.Text("node.eks.aws/v1alpha1"), "kind": value.Text("NodeConfig")}
	config.Set("spec.kubelet.config", kubelet)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(value.Plain(config, value.Late.String)) // plain data into memory cannot fail
	return text.String()
}

// bottlerocketNames gives the setting under settings.kubernetes for each KubeletConfiguration field that has one.
var bottlerocketNames = map[string]string{
	"allowedUnsafeSysctls": "allowed-unsafe-sysctls", "clusterDNS": "cluster-dns-ip", "clusterDomain": "cluster-domain",
	"containerLogMaxFiles": "container-log-max-files", "containerLogMaxSize": "container-log-max-size",
	"cpuCFSQuota": "cpu-cfs-quota-enforced", "cpuManagerPolicy": "cpu-manager-policy", "cpuManagerReconcilePeriod": "cpu-manager-reconcile-period",
	"eventBurst": "event-burst", "eventRecordQPS": "event-qps", "evictionHard": "eviction-hard",
	"evictionMaxPodGracePeriod": "eviction-max-pod-grace-period", "evictionSoft": "eviction-soft", "evictionSoftGracePeriod": "eviction-soft-grace-period",
	"imageGCHighThresholdPercent": "image-gc-high-threshold-percent", "imageGCLowThresholdPercent": "image-gc-low-threshold-percent",
	"kubeAPIBurst": "kube-api-burst", "kubeAPIQPS": "kube-api-qps", "kubeReserved": "kube-reserved", "maxPods": "max-pods",
	"memoryManagerPolicy": "memory-manager-policy", "podPidsLimit": "pod-pids-limit", "registryBurst": "registry-burst", "registryPullQPS": "registry-qps",
	"seccompDefault": "seccomp-default", "shutdownGracePeriod": "shutdown-grace-period", "shutdownGracePeriodCriticalPods": "shutdown-grace-period-for-critical-pods",
	"systemReserved": "system-reserved", "topologyManagerPolicy": "topology-manager-policy", "topologyManagerScope": "topology-manager-scope",
}

func (e *Environment) bottlerocketSettings(p *Pool) string {
	document := map[string]any{}
	if err := toml.Unmarshal([]byte(p.Spec.UserData), &document); err != nil {
		e.Source.Error("invalid-user-data", p.Path.To("user_data"), fmt.Sprintf("Bottlerocket takes TOML settings and runs no script; EKS would refuse this (%v).", err), "Write settings such as [settings.kernel.sysctl], or use os: al2023.")
		return ""
	}
	if len(p.Spec.Kubelet) == 0 {
		return p.Spec.UserData
	}
	kubernetes := table(table(document, "settings"), "kubernetes")
	for _, field := range value.Keys(p.Spec.Kubelet) {
		name := bottlerocketNames[field]
		if strings.Contains(field, "-") { // already in Bottlerocket's spelling
			name = field
		}
		at := p.Path.To("kubelet", field)
		if name == "" {
			nearest, _ := schema.Nearest(field, value.Keys(bottlerocketNames))
			e.Source.Error("invalid-value", at, fmt.Sprintf("eksgen knows no Bottlerocket setting for the kubelet's %s, and a node does not boot with an unknown one.", field), fmt.Sprintf("The nearest is %s. Any other goes by its Bottlerocket name, such as max-pods.", nearest))
		} else if _, set := kubernetes[name]; set {
			e.Source.Error("conflicting-keys", at, fmt.Sprintf("%s is set twice for this pool.", name), "Keep it in kubelet or in user_data.")
		}
		kubernetes[name] = value.Plain(p.Spec.Kubelet[field], value.Late.String)
	}
	text, err := toml.Marshal(document)
	if err != nil {
		e.Source.Error("invalid-value", p.Path.To("kubelet"), fmt.Sprintf("These settings cannot be written as TOML: %v.", err), "Remove the empty values.")
	}
	return string(text)
}

func table(parent map[string]any, key string) map[string]any {
	inner, ok := parent[key].(map[string]any)
	if !ok {
		inner = map[string]any{}
		parent[key] = inner
	}
	return inner
}
