//go:build e2e || charts

package rig

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/eksgen/eksgen/golden/e2e/fakeeks"
)

// UnreadyAnnotation keeps a pod running but not Ready while it is set to "true".
const UnreadyAnnotation = "rig/unready"

type metadata struct {
	Name, Namespace, DeletionTimestamp string
	Annotations                        map[string]string
}

// SetNodes makes these the only nodes of a managed node group.
func (k *Kubernetes) SetNodes(group string, nodes []fakeeks.Node) error {
	var present struct{ Items []struct{ Metadata metadata } }
	err := k.call(http.MethodGet, "/api/v1/nodes?labelSelector=eks.amazonaws.com/nodegroup%3D"+group, nil, &present)
	for _, old := range present.Items {
		if !slices.ContainsFunc(nodes, func(node fakeeks.Node) bool { return node.Name == old.Metadata.Name }) {
			err = errors.Join(err, k.call(http.MethodDelete, "/api/v1/nodes/"+old.Metadata.Name, nil, nil))
		}
	}
	for _, node := range nodes {
		err = errors.Join(err, k.register(node))
	}
	return err
}

func (k *Kubernetes) register(node fakeeks.Node) error {
	effects := map[string]string{"NO_SCHEDULE": "NoSchedule", "NO_EXECUTE": "NoExecute", "PREFER_NO_SCHEDULE": "PreferNoSchedule"}
	var taints []object
	for _, taint := range node.Taints {
		taints = append(taints, object{"key": taint.Key, "value": taint.Value, "effect": effects[string(taint.Effect)]})
	}
	ready := object{"type": "Ready", "status": "True", "reason": "KubeletReady"}
	if !node.Ready {
		ready = object{"type": "Ready", "status": "False", "reason": "KubeletNotReady", "message": "container runtime network not ready"}
		taints = append(taints, object{"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"})
	}
	room := object{"cpu": "64", "memory": "256Gi", "ephemeral-storage": "1Ti", "pods": "110"}
	manifest := object{
		"apiVersion": "v1", "kind": "Node",
		"metadata": object{"name": node.Name, "labels": node.Labels},
		"spec":     object{"taints": taints},
		"status":   object{"conditions": []object{ready}, "capacity": room, "allocatable": room, "nodeInfo": object{"kubeletVersion": node.Version}},
	}
	path := "/api/v1/nodes/" + node.Name
	return errors.Join(k.call(http.MethodPatch, path, manifest, nil), k.call(http.MethodPatch, path+"/status", manifest, nil))
}

// SetAddon installs or removes workloads with the names that the real addon's have.
func (k *Kubernetes) SetAddon(addon string, installed bool) (err error) {
	workloads := map[string][]string{
		"vpc-cni":                {"DaemonSet/aws-node"},
		"kube-proxy":             {"DaemonSet/kube-proxy"},
		"eks-pod-identity-agent": {"DaemonSet/eks-pod-identity-agent"},
		"coredns":                {"Deployment/coredns"},
		"metrics-server":         {"Deployment/metrics-server"},
		"aws-ebs-csi-driver":     {"Deployment/ebs-csi-controller", "DaemonSet/ebs-csi-node"},
		"aws-efs-csi-driver":     {"Deployment/efs-csi-controller", "DaemonSet/efs-csi-node"},
	}
	for _, workload := range workloads[addon] {
		kind, name, _ := strings.Cut(workload, "/")
		path := "/apis/apps/v1/namespaces/kube-system/" + strings.ToLower(kind) + "s/" + name
		if !installed {
			err = errors.Join(err, k.call(http.MethodDelete, path, nil, nil))
			continue
		}
		labels, pod := object{"app": name}, object{"containers": []object{{"name": name, "image": name}}}
		if kind == "DaemonSet" {
			pod["tolerations"] = []object{{"operator": "Exists"}}
		}
		err = errors.Join(err, k.call(http.MethodPatch, path, object{
			"apiVersion": "apps/v1", "kind": kind,
			"metadata": object{"name": name},
			"spec":     object{"selector": object{"matchLabels": labels}, "template": object{"metadata": object{"labels": labels}, "spec": pod}},
		}, nil))
	}
	return err
}

type pod struct {
	Metadata metadata
	Spec     struct {
		RestartPolicy string
		Containers    []struct{ Name, Image string }
	}
}

// runPods stands in for every kubelet, until the test or the API server ends.
func (k *Kubernetes) runPods(ctx context.Context) {
	started := time.Now().UTC().Format(time.RFC3339)
	for {
		events, err := k.open(ctx, http.MethodGet, "/api/v1/pods?watch=true&fieldSelector=spec.nodeName!%3D", nil)
		if err != nil {
			return
		}
		for stream := json.NewDecoder(events); ; {
			var event struct {
				Type   string
				Object pod
			}
			if stream.Decode(&event) != nil {
				break
			}
			if event.Type == "ADDED" || event.Type == "MODIFIED" {
				// This fails only for a pod that has gone since the event.
				_ = k.runPod(event.Object, started)
			}
		}
		events.Close()
	}
}

// runPod reports the same status each time, so its own change causes no further one. A pod that
// does not restart, such as a Job's, succeeds at once.
func (k *Kubernetes) runPod(p pod, started string) error {
	path := "/api/v1/namespaces/" + p.Metadata.Namespace + "/pods/" + p.Metadata.Name
	if p.Metadata.DeletionTimestamp != "" {
		return k.call(http.MethodDelete, path+"?gracePeriodSeconds=0", nil, nil)
	}
	phase, state, ready := "Running", object{"running": object{"startedAt": started}}, p.Metadata.Annotations[UnreadyAnnotation] != "true"
	if ready && p.Spec.RestartPolicy != "Always" {
		phase, state, ready = "Succeeded", object{"terminated": object{"exitCode": 0, "reason": "Completed"}}, false
	}
	var containers []object
	for _, container := range p.Spec.Containers {
		containers = append(containers, object{"name": container.Name, "image": container.Image, "ready": ready, "state": state})
	}
	condition := object{"type": "Ready", "status": map[bool]string{true: "True", false: "False"}[ready], "lastTransitionTime": started}
	return k.call(http.MethodPatch, path+"/status", object{
		"apiVersion": "v1", "kind": "Pod",
		"status": object{"phase": phase, "conditions": []object{condition}, "containerStatuses": containers},
	}, nil)
}
